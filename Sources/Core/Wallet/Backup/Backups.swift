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
  /// An automatic backup only ever replaces its own file, so the drive is taken to be away.
  case missing
  /// No restore would take it.
  case tooLarge
}

package struct SavedBackup {
  package var file: BackupFile
  /// Where the backup that stood at the path is now, if it has another seed slot, as from before a rotation.
  package var keptPath: String?
  /// Whether that one is this wallet's own.
  package var isKeptOwn: Bool = false
  /// Whether it was kept for its payments, which would not all fit the new one.
  package var isKeptForPayments: Bool = false
  /// Tells the secrets and the keys that it has.
  var mark: [UInt8] = []

  package init(file: BackupFile) { self.file = file }
}

/// What a backup may take the place of.
package enum BackupGuard {
  case earlierBackupOrNothing, earlierBackupOnly, anything
}

/// All that is needed of a backup that is about to be replaced, without its bulk.
private struct EarlierBackup {
  let seedSlot: SeedSlot
  let time: Int
  /// Of its `secrets`, and of the first version that held the same ones.
  let secretsChecksums: [[UInt8]]
  let isEmpty: Bool
  let history: History.Trace
  /// The records that the wallet's ledger lacks.
  let payments: LedgerFile
}

/// Makes a wallet's backups, and never lets one replace a better one.
package struct Backups: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  package var places: BackupPlaceStore { BackupPlaceStore(wallet: wallet) }

  /// Needs neither the PIN nor the backend, and writes nothing. It refuses a damaged wallet, whose
  /// backup would take the place of a good one.
  package func make() throws -> BackupFile {
    try wallet.betweenSteps {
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
      wallet.warnIfFails("adding the history") {
        history = try files.intactHistory(isHistoryStaged ? .stagedHistory : .history)
      }
      let isLedgerStaged =
        installed.value == nil && Path.isFile(location.data.path(of: DataFile.stagedPayments.name))
      // The end is read first, or a payment in between would look like a cut.
      let end = try files.ledgerEnd()
      let ledger = try files.storedLedger(isLedgerStaged ? .stagedPayments : .payments)
      if try !LedgerFile(stored: ledger).seemsWhole(end: end) { wallet.warn(.ledgerDamaged) }
      return BackupFile(
        seedSlot: keys.seedSlot, time: clock.date, settings: keys.settings, history: history,
        payments: [ledger],
        secrets: secrets[...])
    }
  }

  /// Makes a backup, and saves it as a file. The wallet is not locked while the drive is in use, since
  /// that may hang. The drive's own lock keeps two at once from ending with the older one in place.
  package func save(as path: String, replacing rule: BackupGuard = .earlierBackupOrNothing)
    throws -> SavedBackup
  {
    if rule == .earlierBackupOnly, !Path.isFile(path) { throw BackupRefusal.missing }
    // The file is encrypted, so a stick that has no modes will do.
    return try LockedFolder.reserving(path, privacy: .wherePossible) { folder, name in
      let fullPath = Path.resolved(Path.absolute(path))
      let isMissing = Path.information(path) == nil
      // It is read before the wallet is, so that the two are never in memory together.
      let found = Result { try earlierBackup(in: folder.readOnly, named: name, replacing: rule) }
      do {
        // Taking the lock clears away what killed commands left.
        try wallet.withLock { _ in }
      } catch let error as SystemError {
        // A disk that has turned read-only is when a backup is needed most.
        wallet.warn(.unfinished(step: "clearing temporary files away", error))
      }
      // A change that comes after this is written once more, and never passed over.
      let mark = try files.backupMark()
      var saved = SavedBackup(file: try make())
      saved.mark = mark

      if let earlier = try found.get() {
        let isOwn = try recognise(earlier, asEarlierThan: saved.file, replacing: rule)
        if earlier.seedSlot != saved.file.seedSlot {
          // Nobody may have the new phrase, and then this is the only way back in.
          let kept = try folder.keep(name, day: Timestamp.day(earlier.time))
          if isOwn { places.noteKept(kept, replacedAt: fullPath) }
          (saved.keptPath, saved.isKeptOwn) = (kept, isOwn)
        } else {
          if isOwn { saved.file.history.addMissingEvents(from: earlier.history) }
          if try !saved.file.addMissingPayments(earlier.payments) {
            saved.keptPath = try folder.keep(name, day: Timestamp.day(earlier.time))
            saved.isKeptForPayments = true
          }
        }
      }
      let pieces = saved.file.stored
      guard pieces.size <= BackupFile.sizeLimit else { throw BackupRefusal.tooLarge }
      try folder.replace(name, with: pieces)
      if isMissing, files.backupNote().value?.paths.contains(fullPath) == true {
        wallet.warn(.backupVanished(path: path))
      }
      note(saved.file, at: fullPath)
      places.noteWritten(mark, at: fullPath)
      return saved
    }
  }

  /// Nil if none is known on this device.
  package func last() throws -> LastBackup? {
    guard let note = try files.backupNote().valueUnlessLost() else { return nil }
    let checksum = try files.secretsChecksum()
    let haveChanged = checksum != note.backedUp.last
    // After a migration, the latest backup has the same secrets under the checksum before.
    let migrated = haveChanged || note.descendants.contains(checksum ?? []) ? [] : note.descendants
    return LastBackup(
      time: note.time, haveSecretsChanged: haveChanged, paths: note.paths,
      currentChecksums: [checksum ?? []] + migrated)
  }

  /// Whether the wallet has any secret, signer or payee.
  package func isAnythingToKeep() throws -> Bool {
    try !files.secretsOutline(.secrets).requireSecrets().isEmpty
  }

  /// Whether the backup at that path has every record of the ledger. Nil if there is no ledger.
  package func hasAllPayments(inFileAt path: String?) throws -> Bool? {
    let own = try LedgerFile(stored: try files.storedLedger()).records.map(\.checksum)
    guard !own.isEmpty else { return nil }
    guard let path else { return false }
    let backup = try Folder(containing: path).read(
      Path.lastName(of: path), limit: BackupFile.sizeLimit
    )
    .decoded(BackupFile.init(stored:)).valueUnlessLost()
    return try backup.map {
      Set(try LedgerFile(stored: $0.storedLedger).records.map(\.checksum)).isSuperset(of: own)
    } ?? false
  }

  package func hasKeys(of backup: BackupFile) -> Bool {
    files.keys().value?.seedSlot == backup.seedSlot
  }

  /// Whether it is this wallet's, and is known to lack a later change.
  package func hasChanged(since backup: BackupFile) -> Bool {
    hasKeys(of: backup)
      && (try? last())?.currentChecksums.contains(backup.secretsChecksum) == false
  }

  /// `path` is nil for a file that the shell has opened.
  package func note(_ backup: BackupFile, at path: String? = nil) {
    wallet.warnIfFails(BackupNotes.step) {
      try wallet.withLock { locked in
        // The lock was free since the backup was read, so another wallet may have this name by now.
        if hasKeys(of: backup) { try BackupNotes(locked: locked).add(backup, at: path) }
      }
    }
  }

  /// Whether a backup is this wallet's, from before its keys changed. False if that cannot be told.
  package func hasRotated(since backup: BackupFile) -> Bool {
    guard let secrets = files.secretsOutline(.secrets).value, secrets.seedSlot != backup.seedSlot
    else { return false }
    return (try? files.ancestors(through: secrets).includes(backup.secretsChecksum)) == true
  }

  /// Nil if there is nothing worth keeping.
  private func earlierBackup(in folder: Folder, named name: String, replacing rule: BackupGuard)
    throws -> EarlierBackup?
  {
    let known = files.eventIDs()
    let knownRecords = Set(try LedgerFile(stored: try files.storedLedger()).records.map(\.checksum))
    do {
      let existing = folder.read(name, limit: BackupFile.sizeLimit)
      if case .malformed = existing { throw BackupRefusal.otherFile }
      guard let bytes = try existing.valueUnlessLost(), !bytes.isEmpty else {
        guard rule == .earlierBackupOnly else { return nil }
        throw existing.isMissing ? BackupRefusal.missing : .otherFile
      }
      let old = try BackupFile(stored: bytes)
      let outline = try? SecretsFile.outline(of: old.secrets)
      let lacking = SecretBytes()
      for record in try LedgerFile(stored: old.storedLedger).records
      where !knownRecords.contains(record.checksum) {
        record.bytes.withBytes { lacking.append(contentsOf: $0) }
      }
      return EarlierBackup(
        seedSlot: old.seedSlot, time: old.time,
        secretsChecksums: [old.secretsChecksum, outline?.firstChecksum].compactMap { $0 },
        isEmpty: outline?.isEmpty == true,
        history: old.history.trace(lacking: known, fileSize: bytes.count),
        payments: try LedgerFile(stored: lacking[...]))
    } catch let error
      where rule == .anything && (error is BackupRefusal || error is BackupFile.Flaw)
    {
      return nil
    } catch let flaw as BackupFile.Flaw {
      throw flaw == .notABackup ? BackupRefusal.otherFile : .flawedBackup(flaw)
    }
  }

  /// Whether it is an earlier one of this wallet. If it is not, this throws unless anything may go.
  private func recognise(
    _ old: EarlierBackup, asEarlierThan new: BackupFile, replacing rule: BackupGuard
  ) throws -> Bool {
    let ancestors = try files.ancestors(through: SecretsFile.outline(of: new.secrets))
    if old.secretsChecksums.contains(where: ancestors.includes)
      || (old.seedSlot == new.seedSlot && old.isEmpty)
    {
      return true
    }
    guard rule != .anything else { return false }
    throw old.seedSlot == new.seedSlot ? BackupRefusal.backupWithOtherSecrets : .otherWalletsBackup
  }
}

extension BackupFile {
  /// False, and it adds none, if no ledger could hold them all.
  fileprivate mutating func addMissingPayments(_ earlier: LedgerFile) throws -> Bool {
    guard !earlier.records.isEmpty else { return true }
    let all = try LedgerFile(stored: storedLedger).merged(with: earlier)
    guard all.reduce(0, { $0 + $1.count }) < LedgerFile.fullSize else { return false }
    payments = all
    return true
  }
}

extension WalletFiles {
  fileprivate func eventIDs() -> Set<[UInt8]> { Set(history().value?.events.map(\.id) ?? []) }

  /// Malformed unless it is intact, and has the seed slot of `keys`.
  fileprivate func ownSecrets(_ file: DataFile, of keys: KeysFile) -> ReadResult<SecretBytes> {
    storedSecrets(named: file.name).decoded { stored in
      guard try SecretsFile.outline(of: stored[...]).seedSlot == keys.seedSlot else {
        throw FormatError.malformed
      }
      return stored
    }
  }
}
