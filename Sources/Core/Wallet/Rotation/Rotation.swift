import Pin
import Platform
import SeedPhrase
import Sodium
import WalletFormats

/// What a rotation leaves the owner with.
package struct RotationResult {
  package let publicKey: [UInt8]
  package let secretCount: Int
  /// Moved-aside files, which the wallet does not use and the old phrase may still open.
  package let oldFiles: [String]
  /// The locked secrets that were discarded.
  package let droppedNames: [String]
}

/// What a rotation does with locked secrets. Whoever chooses the new phrase could lift their locks.
package enum LockedSecrets {
  /// With the old phrase, if it was shown.
  case keep(Recovery?)
  case drop
}

/// Replaces the wallet key, and with it the phrase and the signing key.
package struct Rotation: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// `beforeCommit` runs when nothing but the commit is left. If it throws, nothing is changed.
  @discardableResult
  package func run(
    _ unlocked: Unlocked, to pin: Pin, phrase: Phrase, isPhraseChecked: Bool = false,
    settings: Settings, lockedSecrets: LockedSecrets = .keep(nil),
    beforeCommit: (RotationResult) throws -> Void = { _ in }
  ) throws -> RotationResult {
    let (seedSlot, keys) = try SeedSlot.make(for: phrase)
    let walletKey = keys.walletKey
    let hashed = try HashedPin(pin, cost: settings.cost)
    return try wallet.withLock { locked in
      let old = try locked.open(after: unlocked)
      var kept = try Secrets(of: wallet, unlocked).read()
      var dropped: [String] = []
      switch lockedSecrets {
      case .drop: dropped = kept.rulebook.lockedNames
      case .keep(let recovery):
        try unlocked.require(recovery, for: kept.rulebook.lockedNames)
        guard isPhraseChecked || kept.rulebook.lockedNames.isEmpty else {
          throw WalletError.newPhraseUnchecked
        }
      }
      for name in dropped { try kept.purge(name) }
      let secrets = try kept.resealed(seedSlot: seedSlot)
      var history = try readHistory(in: locked)
      history.sealDetails(under: walletKey, insteadOf: unlocked.walletKey)
      for name in dropped {
        let detail: Event.Detail = "'\(name)', with its signer, by --drop-locked"
        history.add(Event(.secretRemoved, at: clock.date, detail: detail, walletKey: walletKey))
      }
      history.add(Event(.rotated, at: clock.date))
      let result = RotationResult(
        publicKey: Minisign(walletKey: walletKey).publicKey, secretCount: secrets.names.count,
        oldFiles: try files.movedAsideNames().map(location.data.path), droppedNames: dropped)

      // Afterwards the seed slot no longer shows that leftovers were this wallet's.
      wallet.warnIfFails("tidying up") {
        try Staging(locked: locked).abandon(beside: old.enrolment.seedSlot)
        try Retirement(locked: locked).retireLeftovers(beside: old.enrolment)
      }
      var commit = Commit(
        pin: hashed, settings: settings, replacing: old, keys: unlocked.keys,
        seed: TaggedSlot(vouchingFor: seedSlot, walletKey: walletKey))
      commit.keys = keys
      commit.news = Upkeep.News(
        isPhraseShown: isPhraseChecked, rulebook: secrets.rulebook)
      let stored = try SecretsWriter(locked: locked).nextVersion(of: secrets, keys: keys)
      let ledger = try LedgerFile(stored: try files.storedLedger())
        .resealed(under: walletKey, insteadOf: unlocked.walletKey)
      try Staging(locked: locked).carryOut(commit, with: stored, history, ledger: ledger[...]) {
        try RulebookWriter(locked: locked).stageSpending(
          under: walletKey, insteadOf: unlocked.walletKey)
        try beforeCommit(result)
      }
      return result
    }
  }

  /// A history that cannot be read must neither stop a rotation nor stay under the old key. Moving it
  /// aside takes it out of the wallet, so a fault that passes gets a second try first.
  private func readHistory(in locked: LockedWallet) throws -> History {
    if let history = files.history().value { return history }
    if case .unreadable(let error) = files.history() {
      wallet.warn(.unfinished(step: "carrying the history over", error))
      try locked.data.moveAside(DataFile.history.name)
    }
    return try HistoryLog(locked: locked).readToReplace()
  }
}
