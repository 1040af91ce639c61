import Coding
import Platform
import Sodium

/// Keeps each counter as a file in the wallet's state folder.
package struct FileBackend: CountingBackend {
  package static let suffix: String = ".counter"

  package let clock: any Clock
  private let folder: Folder
  private let lock: FileLock?

  /// Without the wallet's lock it only looks, since a write could undo someone else's count.
  package init(folder: Folder, lock: FileLock?, clock: any Clock) {
    self.folder = folder
    self.lock = lock
    self.clock = clock
  }

  package var lost: BackendError {
    BackendError(.lost, "The count of wrong PINs in \(folder.path) is missing or altered.")
  }

  package func load(_ name: String) throws -> SecretBytes? {
    try folder.read(name + FileBackend.suffix)
  }

  package func save(_ stored: SecretBytes, as name: String) throws {
    if lock != nil { try folder.replace(name + FileBackend.suffix, with: stored) }
  }

  package func remove(_ name: String) throws { try folder.remove(name + FileBackend.suffix) }
}
