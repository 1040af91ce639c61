import Coding
import PlainText
import Platform
import Sodium
import WalletFormats

/// Why a backup did not take a file's place.
package enum BackupRefusal: Error, Equatable {
  /// This wallet's, but from before a wipe or a rollback, or from another device, so it may have more secrets.
  case backupWithOtherSecrets
  case otherWalletsBackup
  case flawedBackup(BackupFile.Flaw)
  case otherFile
}

package struct SavedBackup {
  package var file: BackupFile
  /// Where the backup that stood at the path is now, if it has another seed slot, as from before a rotation.
  package var keptPath: String?

  package init(file: BackupFile) { self.file = file }
}

extension Wallet {
  /// Needs neither the PIN nor the backend, and writes nothing. It refuses a damaged wallet, whose
  /// backup would take the place of a good one.
  package func makeBackup() throws -> BackupFile {
    try whileSettled {
      let current = try WalletSnapshot(reading: files)
      let keys = current.keys
      // Without the PIN there is no telling which of them the phrase opens.
      guard current.enrolment.seedSlot == keys.seedSlot else {
        throw WalletError.damaged(.seedSlotsDiffer)
      }
      // A rotation that a crash cut short has yet to install its files, and the disk may not let it.
      let staged = try files.ownSecrets(.stagedSecrets, of: keys).valueUnlessLost()
      let installed = files.ownSecrets(.secrets, of: keys)
      let secrets = try installed.valueUnlessLost() ?? staged ?? installed.requireSecrets()
      let isHistoryStaged =
        installed.value == nil && Path.isFile(location.data.path(of: DataFile.stagedHistory.name))
      var history = History()
      warnIfFails("adding the history") {
        history = try files.intactHistory(isHistoryStaged ? .stagedHistory : .history)
      }
      return BackupFile(
        seedSlot: keys.seedSlot, time: clock.date, settings: keys.settings, history: history,
        secrets: secrets)
    }
  }

  /// Makes a backup, and saves it as a file. Without `force` it replaces only an earlier one of this
  /// wallet. The wallet stays locked, so that two at once cannot end with the older one in place.
  package func saveBackup(as path: String, force: Bool = false) throws -> SavedBackup {
    // The file is encrypted, so a stick that has no modes will do.
    try LockedFolder.reserving(path, privacy: .wherePossible) { folder, name in
      var locked: LockedWallet?
      do {
        locked = try LockedWallet(self, waiting: waiting)
      } catch let error as SystemError {
        // A disk that has turned read-only is when a backup is needed most.
        warn(.unfinished(step: LockedWallet.notingBackupStep, error))
      }
      locked?.clearLeftovers()
      var saved = SavedBackup(file: try makeBackup())
      let fullPath = Path.resolved(Path.absolute(path))
      let existing = folder.readOnly.read(name, limit: BackupFile.sizeLimit)
      let hasVanished =
        existing.isMissing && files.backupNote().value?.paths.contains(fullPath) == true

      if let (earlier, bytes) = try earlierBackup(in: existing, than: saved.file, force: force) {
        if earlier.seedSlot == saved.file.seedSlot {
          saved.file.history.addMissingEvents(from: earlier.history)
        } else {
          // Nobody may have the new phrase, and then this is the only way back in.
          saved.keptPath = try folder.keep(bytes, of: name, day: Timestamp.day(earlier.time))
        }
      }
      try folder.replace(name, with: saved.file.stored)
      if hasVanished { warn(.backupVanished(path: path)) }
      locked?.noteBackup(saved.file, at: fullPath)
      return saved
    }
  }

  /// Whether a backup is this wallet's, from before its keys changed. False if that cannot be told.
  package func hasRotated(since backup: BackupFile) -> Bool {
    guard let secrets = files.secretsOutline(.secrets).value, secrets.seedSlot != backup.seedSlot
    else { return false }
    return (try? files.lineage(through: secrets).includes(backup.secretsChecksum)) == true
  }

  /// Nil if there is no file, or if `force` lets one go that is not known to be an earlier backup.
  /// Even then, a backup that takes another phrase is returned, and so kept.
  private func earlierBackup(
    in existing: ReadResult<SecretBytes>, than new: BackupFile, force: Bool
  ) throws -> (BackupFile, SecretBytes)? {
    do {
      if case .malformed = existing { throw BackupRefusal.otherFile }
      guard let bytes = try existing.valueUnlessLost(), !bytes.isEmpty else { return nil }
      return (try recognise(bytes, asEarlierThan: new), bytes)
    } catch BackupRefusal.otherWalletsBackup where force {
      return try existing.value.map { (try BackupFile(stored: $0), $0) }
    } catch is BackupRefusal where force {
      return nil
    }
  }

  private func recognise(_ bytes: SecretBytes, asEarlierThan new: BackupFile) throws -> BackupFile {
    let old: BackupFile
    do {
      old = try BackupFile(stored: bytes)
    } catch {
      throw error == .notABackup ? BackupRefusal.otherFile : BackupRefusal.flawedBackup(error)
    }
    if try files.lineage(through: SecretsFile.outline(of: new.secrets)).includes(
      old.secretsChecksum)
    {
      return old
    }
    guard old.seedSlot == new.seedSlot else { throw BackupRefusal.otherWalletsBackup }
    guard (try? SecretsFile.outline(of: old.secrets).isEmpty) == true else {
      throw BackupRefusal.backupWithOtherSecrets
    }
    return old
  }
}

extension WalletFiles {
  /// Malformed unless it is intact, and has the seed slot of `keys`.
  fileprivate func ownSecrets(_ file: DataFile, of keys: KeysFile) -> ReadResult<SecretBytes> {
    storedSecrets(named: file.name).decoded { stored in
      guard try SecretsFile.outline(of: stored).seedSlot == keys.seedSlot else {
        throw FormatError.malformed
      }
      return stored
    }
  }
}
