import Coding
import Platform
import Sodium

/// The state folder's `last-backup`. Only a wallet that was backed up or restored here has one.
///
/// It tells which backups have nothing that the owner did not remove or change on purpose, and so may
/// be replaced. It knows each version of `secrets` by its checksum.
struct BackupNote {
  static let name: String = "last-backup"
  static let format: StoredFormat = StoredFormat(letter: "N", version: 1)
  private static let checksumLimit: Int = 1000

  /// Of the latest backup, in seconds since 1970.
  let time: Int
  /// The versions that were backed up. Each stems from the one before it, and the latest is last.
  let backedUp: [[UInt8]]
  /// The versions that pinctl made from the latest backed-up one. There are two, since a save may or
  /// may not happen. Any other was put in place by hand, and may be older than the backups.
  private(set) var heirs: [[UInt8]]

  init(of backup: BackupFile, after earlier: BackupNote?) {
    let checksum = backup.secretsChecksum
    let others = earlier?.ancestors(of: checksum).filter { $0 != checksum } ?? []
    time = backup.time
    backedUp = others.suffix(BackupNote.checksumLimit - 1) + [checksum]
    heirs = [checksum]
  }

  /// The backed-up versions that this one is known to stem from.
  func ancestors(of checksum: [UInt8]) -> [[UInt8]] { heirs.contains(checksum) ? backedUp : [] }

  /// Nil if the old version is not known to stem from the backups.
  func following(_ old: [UInt8], to new: [UInt8]) -> BackupNote? {
    guard heirs.contains(old) else { return nil }
    var note = self
    note.heirs = [old, new]
    return note
  }

  init(stored: SecretBytes) throws {
    func checksums(from reader: inout Reader) throws -> [[UInt8]] {
      let count = try reader.number(in: 1...BackupNote.checksumLimit)
      return try (0..<count).map { _ in try reader.fixed(Digest.size) }
    }
    (time, backedUp, heirs) = try BackupNote.format.decode(stored) { reader, _ in
      (try reader.date(), try checksums(from: &reader), try checksums(from: &reader))
    }
  }

  var stored: SecretBytes {
    BackupNote.format.encode { writer in
      writer.date(time)
      for checksums in [backedUp, heirs] {
        writer.number(checksums.count)
        for checksum in checksums { writer.fixed(checksum) }
      }
    }
  }
}

extension LockedWallet {
  func noteBackup(_ backup: BackupFile) throws {
    let note = BackupNote(of: backup, after: try files.backupNote().valueUnlessLost())
    try state.replace(BackupNote.name, with: note.stored)
  }

  /// Call before `secrets` is replaced. If this fails, the next backup only asks for `--force`.
  func noteComingSecrets(_ stored: SecretBytes) {
    wallet.warnIfFails("noting the change since the last backup") {
      guard let earlier = try files.backupNote().valueUnlessLost(),
        let current = try files.secretsChecksum(),
        let note = earlier.following(current, to: Array(stored.suffix(Digest.size)))
      else { return }
      try state.replace(BackupNote.name, with: note.stored)
    }
  }

  /// For when the secrets may no longer stem from the backups, which could then be their last copy.
  func forgetBackups() throws { try state.remove(BackupNote.name) }
}
