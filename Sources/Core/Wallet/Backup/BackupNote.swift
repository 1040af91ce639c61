import Coding
import Platform
import Sodium

/// The state folder's `last-backup`. Only a wallet that was backed up or restored here has one.
///
/// It knows a backup by the checksum of its `secrets`. Today's secrets stem from each one that it
/// knows, so such a backup has nothing that the owner did not remove or change on purpose.
struct BackupNote {
  static let name: String = "last-backup"
  static let format: StoredFormat = StoredFormat(letter: "N", version: 1)
  private static let checksumLimit: Int = 1000

  /// Of the latest backup, in seconds since 1970.
  let time: Int
  /// The latest is last.
  let checksums: [[UInt8]]

  init(of backup: BackupFile, after earlier: BackupNote?) {
    let others = earlier?.checksums.filter { $0 != backup.secretsChecksum } ?? []
    time = backup.time
    checksums = others.suffix(BackupNote.checksumLimit - 1) + [backup.secretsChecksum]
  }

  init(stored: SecretBytes) throws {
    (time, checksums) = try BackupNote.format.decode(stored) { reader, _ in
      let time = try reader.date()
      let count = try reader.number(in: 1...BackupNote.checksumLimit)
      return (time, try (0..<count).map { _ in try reader.fixed(Digest.size) })
    }
  }

  var stored: SecretBytes {
    BackupNote.format.encode { writer in
      writer.date(time)
      writer.number(checksums.count)
      for checksum in checksums { writer.fixed(checksum) }
    }
  }
}

extension LockedWallet {
  func noteBackup(_ backup: BackupFile) throws {
    let note = BackupNote(of: backup, after: try files.backupNote().valueUnlessLost())
    try state.replace(BackupNote.name, with: note.stored)
  }

  /// For when the secrets may no longer stem from the backups, which could then be their last copy.
  func forgetBackups() throws { try state.remove(BackupNote.name) }
}
