import Coding
import Platform
import Sodium
import WalletFormats

/// How a wallet stands to its latest backup.
package struct LastBackup {
  /// Seconds since 1970.
  package let time: Int
  package let haveSecretsChanged: Bool
}

/// What a file is to a backup that would take its place.
package enum Replaced: Equatable {
  case earlierBackup
  /// This wallet's, but from before a wipe or a rollback, or from another device, so it may have more secrets.
  case backupWithOtherSecrets
  case otherWalletsBackup
  case flawedBackup(BackupFile.Flaw)
  case otherFile
}

extension Wallet {
  /// Needs neither the PIN nor the backend. It refuses a damaged wallet, whose backup would take the
  /// place of a good one.
  package func makeBackup() throws -> BackupFile {
    // A rotation that a crash cut short has yet to install its `secrets`.
    if try snapshot().enrolment.isPending { try withLock { _ = try $0.open() } }
    return try readBackup()
  }

  /// Makes a backup, has it saved and notes it, while nothing else changes the wallet. Otherwise the
  /// next backup might not know this one, and would refuse to replace it.
  package func makeBackup(savedBy save: (BackupFile) throws -> Void) throws -> BackupFile {
    var locked: LockedWallet?
    do {
      locked = try LockedWallet(self, waiting: waiting)
    } catch let error as SystemError {
      // A disk that has turned read-only is when a backup is needed most.
      warn(.unfinished(step: "noting the backup's time", error))
    }
    _ = try locked?.open()
    let backup = try readBackup()
    try save(backup)
    warnIfFails("noting the backup's time") { try locked?.noteBackup(backup) }
    return backup
  }

  private func readBackup() throws -> BackupFile {
    try whileSettled {
      let keys = try WalletSnapshot(reading: files).keys
      let secrets = try files.storedSecrets().decoded { stored in
        guard try SecretsFile.outline(of: stored).seedSlot == keys.seedSlot else {
          throw FormatError.malformed
        }
        return stored
      }.requireSecrets()
      var history = History()
      warnIfFails("adding the history") { history = try files.intactHistory() }
      return BackupFile(
        seedSlot: keys.seedSlot, time: clock.date, settings: keys.settings, history: history,
        secrets: secrets)
    }
  }

  package func identify(_ existing: SecretBytes, replacedBy backup: BackupFile) throws -> Replaced {
    let old: BackupFile
    do {
      old = try BackupFile(stored: existing)
    } catch .notABackup {
      return .otherFile
    } catch {
      return .flawedBackup(error)
    }
    let note = try files.backupNote().valueUnlessLost()
    let known = (note?.ancestors(of: backup.secretsChecksum) ?? []) + [backup.secretsChecksum]
    if known.contains(old.secretsChecksum) { return .earlierBackup }
    guard old.seedSlot == backup.seedSlot else { return .otherWalletsBackup }
    let isEmpty = (try? SecretsFile.outline(of: old.secrets).isEmpty) == true
    return isEmpty ? .earlierBackup : .backupWithOtherSecrets
  }

  /// For a backup that went to a pipe, whose reader must not hold up the wallet.
  package func noteBackup(_ backup: BackupFile) {
    warnIfFails("noting the backup's time") {
      try withLock { locked in
        // The lock was free since the backup was read, so the wallet may have been wiped or replaced.
        let checksum = try files.secretsChecksum()
        if checksum == backup.secretsChecksum { try locked.noteBackup(backup) }
      }
    }
  }

  /// Nil if none is known on this device.
  package func lastBackup() throws -> LastBackup? {
    guard let note = try files.backupNote().valueUnlessLost() else { return nil }
    let checksum = try files.secretsChecksum()
    return LastBackup(time: note.time, haveSecretsChanged: checksum != note.backedUp.last)
  }
}
