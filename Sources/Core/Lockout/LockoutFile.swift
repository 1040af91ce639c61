import Coding
import Platform
import Sodium

/// The data folder's copy of the record. The backend keeps the other, and the higher count wins.
package struct Tracker {
  package static let fileName: String = "lockout"
  package static let format: StoredFormat = StoredFormat(letter: "L", version: 1)

  package struct Entry: Equatable, Sendable {
    package static let clear: Entry = Entry(.clear, backendFailures: 0)

    package let record: Record
    /// What the backend had counted. If it has moved on, this entry is an old copy.
    package let backendFailures: Int
    /// Before the last attempt, the `Path.stamp` of what a wipe would erase. Otherwise empty.
    package let wipeStamp: String

    package init(_ record: Record, backendFailures: Int, wipeStamp: String = "") {
      self.record = record
      self.backendFailures = backendFailures
      self.wipeStamp = wipeStamp
    }

    package var failures: Int { record.failures }

    /// The entry to go by. One that is lost, behind or old is rebuilt with its full wait.
    package init(reconciling loaded: Entry?, backendFailures: Int, at now: Instant) {
      if let loaded, loaded.backendFailures == backendFailures {
        self.init(loaded.record.corrected(at: now), backendFailures: backendFailures)
      } else {
        let failures = max(loaded?.failures ?? 0, backendFailures)
        self.init(Record(failures: failures, since: now), backendFailures: backendFailures)
      }
    }
  }

  private let folder: Folder
  private let key: Key

  package init(folder: Folder, deviceKey: Key) {
    self.folder = folder
    key = deviceKey.derive("pinctl lockout")
  }

  /// Nil if the file is missing, unreadable, or not this enrolment's. Throws only if it is newer.
  package func load() throws -> Entry? {
    do {
      guard let file = try folder.read(Tracker.fileName),
        let plain = key.open(try Tracker.format.decode(file) { Array(try $0.sized()) })
      else { return nil }
      return try Reader.whole(plain[...]) {
        Entry(try Record(from: &$0), backendFailures: try $0.number(), wipeStamp: try $0.text())
      }
    } catch FormatError.newer {
      throw FormatError.newer
    } catch {
      return nil
    }
  }

  package func save(_ entry: Entry) throws {
    let plain = Writer { writer in
      entry.record.write(to: writer)
      writer.number(entry.backendFailures)
      writer.text(entry.wipeStamp)
    }
    try folder.replace(
      Tracker.fileName, with: Tracker.format.encode { $0.sized(key.seal(plain.bytes)) })
  }
}
