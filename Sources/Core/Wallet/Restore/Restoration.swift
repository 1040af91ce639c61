import Coding
import Pin
import SeedPhrase
import Sodium
import WalletFormats

/// A backup that the right phrase has opened. Nothing but `BackupFile.open` makes one.
package struct OpenBackup {
  /// Nil if they were altered, which only `force` lets pass.
  package let settings: Settings?
  /// Those of which a value was left out, which only `force` lets pass.
  package let unreadableNames: [String]
  fileprivate let secrets: SecretsFile
  let file: BackupFile
  let keys: WalletKeys

  package var time: Int { file.time }
  package var secretCount: Int { secrets.names.count }
  /// False for a backup whose format cannot show that a value was swapped for an older one.
  package var areValuesBound: Bool { secrets.areValuesBound }
}

extension BackupFile {
  /// Opens every secret, so that a backup which passes is known to be whole. `readings` are the
  /// phrases that the user's input can mean.
  package func open(with readings: [Phrase], force: Bool = false) throws -> OpenBackup {
    guard let keys = try readings.compactMap(seedSlot.open).first else {
      throw WalletError.wrongPhrase
    }
    let isAuthentic = settings.isAuthentic(under: keys.walletKey)
    guard isAuthentic || force else { throw Flaw.settingsForged }
    guard var opened = try? SecretsFile(stored: secrets, keys: keys),
      opened.seedSlot == seedSlot
    else { throw Flaw.secretsAltered }
    let unreadable = opened.unreadableNames
    guard unreadable.isEmpty || force else { throw Flaw.secretsAltered }
    if !unreadable.isEmpty { try opened.dropUnreadableValues() }
    return OpenBackup(
      settings: isAuthentic ? settings.value : nil, unreadableNames: unreadable, secrets: opened,
      file: self, keys: keys)
  }
}

/// What lets a restore go over a wallet that exists.
package enum Takeover {
  case phrase(Recovery)
  case pin(Unlocked)
}

/// Makes a wallet from a backup.
package struct Restoration: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// For a wallet that does not exist.
  package func run(
    _ backup: OpenBackup, pin: Pin, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws {
    let commit = try backup.commit(pin: pin, settings: settings)
    try PinSetting(of: wallet).withNewWallet {
      try install(backup, by: commit, in: $0, beforeCommit)
    }
  }

  /// Throws unless a backup with this seed slot could go over the wallet without any loss: it never stored
  /// or approved anything, or it is the backup's own and was wiped. Nil stands for any backup.
  package func requireRoom(forBackupWith slot: SeedSlot?) throws {
    let (secrets, history) = (files.secretsOutline(.secrets), files.history())
    if case .unreadable(let error) = secrets { throw error }
    if case .unreadable(let error) = history { throw error }
    guard let keys = try files.keys().valueUnlessLost(), try files.movedAsideNames().isEmpty,
      history.isMissing || history.value != nil
    else { throw WalletError.walletInUse }
    let kinds = history.value?.events.map(\.kind) ?? []
    let uses: [Event.Kind] = [.secretStored, .secretRemoved, .released, .confirmed]
    let isEmpty = secrets.value?.isEmpty == true
    let isUnused =
      try isEmpty && !kinds.contains(where: uses.contains) && files.ledgerMark().isEmpty
    let isWiped = (isEmpty || secrets.isMissing) && kinds.contains(.wiped)
    guard isUnused || (isWiped && keys.seedSlot == slot ?? keys.seedSlot) else {
      throw WalletError.walletInUse
    }
  }

  /// Puts a backup in the place of a wallet that has nothing to lose.
  package func run(
    _ backup: OpenBackup, over takeover: Takeover, pin: Pin, settings: Settings,
    beforeCommit: () throws -> Void = {}
  ) throws {
    let slot = backup.file.seedSlot
    if case .phrase(let recovery) = takeover, recovery.seedSlot == slot {
      return try refill(from: backup, recovery, pin: pin, settings: settings, beforeCommit)
    }
    var commit = try backup.commit(pin: pin, settings: settings)
    try wallet.withLockCreatingFolder { locked in
      switch takeover {
      case .phrase(let recovery): _ = try recovery.survey(in: locked)
      case .pin(let unlocked): _ = try locked.open(after: unlocked)
      }
      try requireRoom(forBackupWith: slot)
      let keys = try files.keys().valueUnlessLost()
      guard let keys, keys.seedSlot != slot else { throw WalletError.changedMeanwhile }
      commit.predecessorID = keys.enrolmentID
      try install(backup, by: commit, in: locked, beforeCommit)
      // That is of the wallet which is gone, and no backup of this one would replace its file.
      wallet.warnIfFails("ending the automatic backup") {
        try locked.state.remove(BackupPlaces.name)
      }
    }
  }

  private func install(
    _ backup: OpenBackup, by commit: Commit, in locked: LockedWallet,
    _ beforeCommit: () throws -> Void
  ) throws {
    var history = backup.file.history
    history.sealTimes(walletKey: commit.walletKey)
    history.closeFailures(counted: nil)
    history.add(Event(.restored, at: clock.date))
    try Staging(locked: locked).carryOut(
      commit, with: try backup.storedSecrets(keys: commit.keys, in: locked), history,
      ledger: backup.file.storedLedger,
      beforeRename: beforeCommit)
    commit.settings.backend.warningOfUncheckedCertificate(from: backup.settings?.backend).map(
      wallet.warn)
  }

  /// For the backup's own wallet. Its keys stay, so this is a reset and then a change of the secrets. A
  /// crash between the two leaves it as empty as it was.
  private func refill(
    from backup: OpenBackup, _ recovery: Recovery, pin: Pin, settings: Settings,
    _ beforeCommit: () throws -> Void
  ) throws {
    let reset = try Reset(of: wallet).run(recovery, to: pin, settings: settings) {
      try requireRoom(forBackupWith: recovery.seedSlot)
      try beforeCommit()
    }
    do {
      try wallet.withLock { locked in
        try requireRoom(forBackupWith: recovery.seedSlot)
        try LedgerWriter(locked: locked).fill(from: backup.file)
        try locked.data.replace(
          DataFile.secrets.name, with: try backup.storedSecrets(keys: reset.keys, in: locked))
        HistoryLog(locked: locked).update { history, now in
          history.addMissingEvents(from: backup.file.history.trace())
          history.sealTimes(walletKey: recovery.walletKey)
          history.add(Event(.restored, at: now))
        }
        var upkeep = Upkeep(
          locked, try locked.open(), keys: reset.keys, news: backup.news)
        upkeep.run(after: .commit)
      }
    } catch {
      throw WalletError.secretsNotRestored(error)
    }
  }
}

extension OpenBackup {
  fileprivate func commit(pin: Pin, settings: Settings) throws -> Commit {
    Commit(
      pin: try HashedPin(pin, cost: settings.cost), settings: settings, keys: keys.renewed(),
      seed: TaggedSlot(vouchingFor: file.seedSlot, walletKey: keys.walletKey), news: news)
  }

  fileprivate var news: Upkeep.News {
    Upkeep.News(isPhraseShown: true, restoredFrom: file, rulebook: secrets.rulebook)
  }

  /// What lacks secrets through no wish of the owner's must not go on to replace their backups.
  fileprivate func storedSecrets(keys: WalletKeys, in locked: LockedWallet) throws -> Pieces {
    guard unreadableNames.isEmpty else { return secrets.stored(ancestors: Ancestors(), keys: keys) }
    return try SecretsWriter(locked: locked).nextVersion(of: secrets, keys: keys, isUnchanged: true)
  }
}
