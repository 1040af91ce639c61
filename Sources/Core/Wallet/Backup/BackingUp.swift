import Coding
import Platform
import Sodium

/// How a wallet stands to its latest backup.
package struct LastBackup {
  /// Seconds since 1970.
  package let time: Int
  package let haveSecretsChanged: Bool
}

/// What a file is to a backup that would take its place.
package enum Replaced: Equatable {
  case earlierBackup
  /// An earlier backup with secrets that the wallet has lost since, as in a wipe.
  case onlyCopyOfLostSecrets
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
    return try whileSettled {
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
    guard
      old.seedSlot == backup.seedSlot
        || note?.knows(old.seedSlot, asPredecessorOf: backup.seedSlot) == true
    else { return .otherWalletsBackup }
    let predatesLoss = old.time <= note?.secretsLostAt ?? 0 && old.secrets != backup.secrets
    let isEmpty = (try? SecretsFile.outline(of: old.secrets).isEmpty) == true
    return predatesLoss && !isEmpty ? .onlyCopyOfLostSecrets : .earlierBackup
  }

  /// Call once the backup is safely written.
  package func noteBackup(_ backup: BackupFile) {
    warnIfFails("noting the backup's time") {
      try withLock { locked in
        // Another process may have rotated the wallet or destroyed it.
        if try locked.open().keys.seedSlot == backup.seedSlot { try locked.noteBackup(backup) }
      }
    }
  }

  /// Nil if none is known on this device.
  package func lastBackup() throws -> LastBackup? {
    guard let note = try files.backupNote().valueUnlessLost(),
      let slot = files.keys().value?.seedSlot, note.isAbout(slot)
    else { return nil }
    // Only the end is read, so that `status` is as fast with any number of secrets.
    let checksum = try location.data.open(SecretsFile.name)?.lastBytes(Digest.size)
    return LastBackup(time: note.time, haveSecretsChanged: checksum != note.secretsChecksum)
  }
}
