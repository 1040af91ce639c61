import Coding
import Sodium

/// The state folder's `last-backup`. Only a wallet that was backed up or restored here has one.
///
/// It tells which backups have nothing that the owner did not remove or change on purpose, and so may
/// be replaced. It knows each version of `secrets` by its checksum.
package struct BackupNote {
  package static let name: String = "last-backup"
  package static let format: StoredFormat = StoredFormat(letter: "N", version: 1)
  private static let checksumLimit: Int = 1000

  /// Of the latest backup, in seconds since 1970.
  package let time: Int
  /// The versions that were backed up. Each stems from the one before it, and the latest is last.
  package let backedUp: [[UInt8]]
  /// The versions that pinctl made from the latest backed-up one. There are two, since a save may or
  /// may not happen. Any other was put in place by hand, and may be older than the backups.
  package private(set) var descendants: [[UInt8]]

  package init(of backup: BackupFile, after earlier: BackupNote?) {
    let checksum = backup.secretsChecksum
    let others = earlier?.ancestors(of: checksum).filter { $0 != checksum } ?? []
    time = backup.time
    backedUp = others.suffix(BackupNote.checksumLimit - 1) + [checksum]
    descendants = [checksum]
  }

  /// The backed-up versions that this one is known to stem from.
  package func ancestors(of checksum: [UInt8]) -> [[UInt8]] {
    descendants.contains(checksum) ? backedUp : []
  }

  /// Nil if the old version is not known to stem from the backups.
  package func following(_ old: [UInt8], to new: [UInt8]) -> BackupNote? {
    guard descendants.contains(old) else { return nil }
    var note = self
    note.descendants = [old, new]
    return note
  }

  package init(stored: SecretBytes) throws {
    func checksums(from reader: inout Reader) throws -> [[UInt8]] {
      let count = try reader.number(in: 1...BackupNote.checksumLimit)
      return try (0..<count).map { _ in try reader.fixed(Digest.size) }
    }
    (time, backedUp, descendants) = try BackupNote.format.decode(stored) { reader, _ in
      (try reader.date(), try checksums(from: &reader), try checksums(from: &reader))
    }
  }

  package var stored: SecretBytes {
    BackupNote.format.encode { writer in
      writer.date(time)
      for checksums in [backedUp, descendants] {
        writer.number(checksums.count)
        for checksum in checksums { writer.fixed(checksum) }
      }
    }
  }
}
