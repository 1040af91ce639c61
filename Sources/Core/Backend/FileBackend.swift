import Coding
import Lockout
import Platform
import Sodium

/// Keeps each counter as a file in the wallet's state folder.
package struct FileBackend: CountingBackend {
  package static let suffix: String = ".counter"

  package let clock: any Clock
  private let reader: FileBackendReader
  private let folder: LockedFolder

  package init(folder: LockedFolder, clock: any Clock) {
    self.clock = clock
    self.folder = folder
    reader = FileBackendReader(folder: folder.readOnly, clock: clock)
  }

  package func makeHandle() -> SecretBytes { .random(count: 16) }

  package func load(_ handle: SecretBytes) throws -> Counter { try reader.load(handle) }

  package func save(_ counter: Counter, as handle: SecretBytes) throws {
    try folder.replace(fileName(of: handle), with: counter.stored)
  }

  package func retire(_ handle: SecretBytes) throws {
    let name = fileName(of: handle)
    // If it is a link, the share lies in the file that it leads to, whose disk may not be mounted.
    if try Path.kind(of: folder.readOnly.path(of: name)) == .link {
      let target = folder.readOnly.read(name)
      if case .unreadable(let error) = target {
        throw BackendError(
          .outOfSight, error.message, hint: "It is a link: mount the disk that it leads to.")
      }
      if target.value.map(StoredFormat.startsAsStoredFile) == true {
        try folder.removeTarget(ofLink: name)
      }
    }
    try folder.remove(name)
  }
}

/// The file backend for a caller without the lock, whose write could undo someone else's count.
package struct FileBackendReader: BackendReader {
  private let folder: Folder
  private let clock: any Clock

  package init(folder: Folder, clock: any Clock) {
    self.folder = folder
    self.clock = clock
  }

  package func count(_ handle: SecretBytes) throws -> BackendCount {
    try load(handle).backendCount(at: try clock.now())
  }

  fileprivate func load(_ handle: SecretBytes) throws -> Counter {
    let result = folder.read(fileName(of: handle)).decoded(Counter.init(stored:))
    guard let counter = try result.valueUnlessLost() else {
      throw BackendError(.lost, "The count of wrong PINs in \(folder.path) is missing or altered.")
    }
    return counter
  }
}

private func fileName(of handle: SecretBytes) -> String { Array(handle).hex + FileBackend.suffix }
