import Coding
import Platform
import Sodium

/// The data folder's copy of the record. The backend keeps the other, and the higher count wins.
package struct Tracker {
  package static let fileName: String = "lockout"
  package static let format: StoredFormat = StoredFormat(letter: "L", version: 1)

  private let folder: Folder
  private let key: Key

  package init(folder: Folder, deviceKey: Key) {
    self.folder = folder
    key = deviceKey.derive("pinctl lockout")
  }

  /// Nil if the file is missing, unreadable, or not this enrolment's. Throws only if it is newer.
  package func load() throws -> Record? {
    do {
      guard let file = try folder.read(Tracker.fileName),
        let plain = key.open(try Tracker.format.decode(file) { Array(try $0.sized()) })
      else { return nil }
      return try Reader.whole(plain[...], Record.init)
    } catch FormatError.newer {
      throw FormatError.newer
    } catch {
      return nil
    }
  }

  package func save(_ record: Record) throws {
    let sealed = key.seal(Writer(record.write).bytes)
    try folder.replace(Tracker.fileName, with: Tracker.format.encode { $0.sized(sealed) })
  }

  /// Saves a record in place of what `load` gave, moving aside a file that it could not read.
  package func save(_ record: Record, replacing loaded: Record?) throws {
    if loaded == nil { try folder.moveAside(Tracker.fileName) }
    try save(record)
  }

  /// The record to go by. One that is lost or behind is rebuilt with its full wait.
  package static func reconcile(_ loaded: Record?, backendFailures: Int, at now: Instant) -> Record
  {
    guard let loaded, loaded.failures >= backendFailures else {
      return Record(failures: backendFailures, since: now)
    }
    return loaded.corrected(at: now)
  }
}
