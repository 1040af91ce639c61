import Sodium
import WalletFormats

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
