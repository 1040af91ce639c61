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

extension Wallet {
  /// Replaces the wallet key, and with it the phrase and the signing key. `beforeCommit` runs when
  /// nothing but the commit is left. If it throws, nothing is changed.
  @discardableResult
  package func rotate(
    _ unlocked: Unlocked, to pin: Pin, phrase: Phrase, isPhraseChecked: Bool = false,
    settings: Settings, lockedSecrets: LockedSecrets = .keep(nil),
    beforeCommit: (RotationResult) throws -> Void = { _ in }
  ) throws -> RotationResult {
    let walletKey = Key.random()
    let seedSlot = try SeedSlot(walletKey: walletKey, phrase: phrase)
    let hashed = try HashedPin(pin, cost: settings.cost)
    return try withLock { locked in
      let old = try locked.open(after: unlocked)
      var kept = try self.secrets(unlocked)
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
      let secrets = try kept.resealed(seedSlot: seedSlot, walletKey: walletKey)
      var history = try locked.readHistoryToRotate()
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
      warnIfFails("tidying up") { try locked.tidy(beside: old.enrolment) }
      var commit = Commit(pin: hashed, settings: settings, replacing: old, unlocked)
      commit.walletKey = walletKey
      commit.seed = TaggedSlot(vouchingFor: seedSlot, walletKey: walletKey)
      try locked.carryOut(commit, with: locked.nextVersion(of: secrets)[...], history) {
        try beforeCommit(result)
      }
      if isPhraseChecked { locked.notePhraseChecked(for: seedSlot) }
      locked.renewAfterCommit(secrets.rulebook, walletKey: walletKey, formerKey: unlocked.walletKey)
      return result
    }
  }
}

extension LockedWallet {
  /// A history that cannot be read must neither stop a rotation nor stay under the old key. Moving it
  /// aside takes it out of the wallet, so a fault that passes gets a second try first.
  fileprivate func readHistoryToRotate() throws -> History {
    if let history = files.history().value { return history }
    if case .unreadable(let error) = files.history() {
      wallet.warn(.unfinished(step: "carrying the history over", error))
      try data.moveAside(DataFile.history.name)
    }
    return try readHistoryToReplace()
  }
}
