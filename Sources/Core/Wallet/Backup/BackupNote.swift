import Coding
import Platform
import Sodium

/// The state folder's `last-backup`. Only a wallet that was backed up or restored here has one.
struct BackupNote {
  static let name: String = "last-backup"
  static let format: StoredFormat = StoredFormat(letter: "N", version: 1)

  /// Seconds since 1970.
  private(set) var time: Int
  /// The checksum that ended the `secrets` of that time.
  private(set) var secretsChecksum: [UInt8]
  /// When a reset last found the secrets gone, or 0. Backups up to then may be their only copy.
  var secretsLostAt: Int = 0
  /// The ids of the seed slots that this wallet has had, oldest first. They tell its backups from
  /// another wallet's across a rotation.
  private var slotIDs: [[UInt8]]

  /// It keeps what `earlier` knows, unless that is another wallet's.
  init(of backup: BackupFile, after earlier: BackupNote?) {
    time = backup.time
    secretsChecksum = Array(backup.secrets.suffix(Digest.size))
    slotIDs = [backup.seedSlot.id]
    if let earlier, earlier.isAbout(backup.seedSlot) {
      (secretsLostAt, slotIDs) = (earlier.secretsLostAt, earlier.slotIDs)
    }
  }

  func isAbout(_ slot: SeedSlot) -> Bool { slotIDs.contains(slot.id) }

  func knows(_ former: SeedSlot, asPredecessorOf current: SeedSlot) -> Bool {
    isAbout(current) && slotIDs.prefix { $0 != current.id }.contains(former.id)
  }

  mutating func follow(_ old: SeedSlot, to new: SeedSlot) {
    if isAbout(old) { slotIDs.append(new.id) }
  }
}

extension BackupNote {
  init(stored: SecretBytes) throws {
    self = try BackupNote.format.decode(stored) { reader, _ in try BackupNote(from: &reader) }
  }

  private init(from reader: inout Reader) throws {
    time = try reader.date()
    secretsChecksum = try reader.fixed(Digest.size)
    secretsLostAt = try reader.date()
    slotIDs = []
    for _ in 0..<(try reader.number()) { slotIDs.append(try reader.fixed(SeedSlot.idSize)) }
  }

  var stored: SecretBytes {
    BackupNote.format.encode { writer in
      writer.date(time)
      writer.fixed(secretsChecksum)
      writer.date(secretsLostAt)
      writer.number(slotIDs.count)
      for id in slotIDs { writer.fixed(id) }
    }
  }
}

extension LockedWallet {
  func noteBackup(_ backup: BackupFile) throws {
    let note = BackupNote(of: backup, after: try files.backupNote().valueUnlessLost())
    try state.replace(BackupNote.name, with: note.stored)
  }

  /// Does nothing if there is no note.
  func updateBackupNote(_ change: (inout BackupNote) -> Void) throws {
    guard var note = try files.backupNote().valueUnlessLost() else { return }
    change(&note)
    try state.replace(BackupNote.name, with: note.stored)
  }
}
