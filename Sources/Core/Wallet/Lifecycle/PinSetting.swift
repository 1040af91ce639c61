import Pin
import Platform
import SeedPhrase
import Sodium
import WalletFormats

/// How sure it is that the owner has a new phrase.
package enum PhraseCustody {
  /// They have typed it, or given it in a file.
  case shown
  case inAFile
  /// It was printed where nobody may have kept it.
  case mayBeLost
}

/// Makes a wallet, or changes its PIN and settings.
package struct PinSetting: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// `beforeCommit` runs when nothing but the commit is left. If it throws, nothing is saved.
  package func create(
    pin: Pin, phrase: Phrase, custody: PhraseCustody = .inAFile, settings: Settings,
    beforeCommit: () throws -> Void = {}
  ) throws {
    let (seedSlot, keys) = try SeedSlot.make(for: phrase)
    var commit = Commit(
      pin: try HashedPin(pin, cost: settings.cost), settings: settings, keys: keys,
      seed: TaggedSlot(vouchingFor: seedSlot, walletKey: keys.walletKey))
    commit.news = Upkeep.News(isPhraseShown: custody == .shown, rulebook: Rulebook())
    try withNewWallet { locked in
      try Committer(locked: locked).carryOut(commit) {
        try locked.data.create()
        try SecretsWriter(locked: locked).save(SecretsFile(seedSlot: seedSlot), keys: keys)
        if custody == .mayBeLost {
          try PhraseChecks.save(seedSlot, at: nil, keys: keys, in: locked)
        }
        try beforeCommit()
      }
    }
  }

  /// For a commit that makes the wallet. If it fails, no folder is left.
  func withNewWallet(_ commit: (LockedWallet) throws -> Void) throws {
    try wallet.withLockCreatingFolder { locked in
      guard try !wallet.exists() else { throw WalletError.changedMeanwhile }
      do {
        // These would be of an earlier wallet, or of a try that never committed.
        try Staging(locked: locked).discard()
        try BackupNotes(locked: locked).forget()
        try locked.state.remove(BackupPlaces.name)
        try locked.data.eraseContent(of: DataFile.secrets.name)
        if !files.history().isMissing { try locked.data.moveAside(DataFile.history.name) }
        if try !files.ledgerMark().isEmpty,
          let aside = try locked.data.moveAside(DataFile.payments.name)
        {
          locked.warnOfMove(to: aside)
        }
        try locked.state.remove(LedgerEnd.name)
        try commit(locked)
      } catch {
        wallet.warnIfFails("cleaning up") {
          guard try !wallet.exists() else { return }
          try locked.data.eraseContent(of: DataFile.secrets.name)
          try locked.state.remove(PhraseCheck.name)
          locked.data.removeIfEmpty()
        }
        throw error
      }
    }
  }

  /// Whether a change will replace the secrets key. For a wallet from before version 2.0, that takes the
  /// phrase to have been typed once.
  package func replacesSecretsKey(_ unlocked: Unlocked) -> Bool {
    PhraseChecks(of: wallet).completing(unlocked.keys).phrasePublicKey != nil
  }

  /// Whether that goes by the PIN slot. Otherwise only the wallet key vouches for the phrase's key, and an
  /// old copy gives that away.
  package func knowsPhraseKey(_ unlocked: Unlocked) -> Bool { unlocked.keys.phrasePublicKey != nil }

  /// `detail` goes into the history. `recovery` shows the phrase, if it was typed for this.
  package func change(
    _ unlocked: Unlocked, to pin: Pin, settings: Settings, detail: String = "",
    recovery: Recovery? = nil,
    beforeCommit: () throws -> Void = {}
  ) throws {
    let hashed = try HashedPin(pin, cost: settings.cost)
    guard recovery?.walletKey ?? unlocked.walletKey == unlocked.walletKey else {
      throw WalletError.wrongPhrase
    }
    try wallet.withLock { locked in
      let old = try locked.open(after: unlocked)
      let known = PhraseChecks(of: wallet).completing(unlocked.keys)
        .knowing(phrasePublicKey: recovery?.keys.phrasePublicKey)
      let commit = Commit(
        pin: hashed, settings: settings, replacing: old, keys: files.renewing(known),
        seed: unlocked.seed)
      try Committer(locked: locked).carryOut(commit, beforeRename: beforeCommit)
      HistoryLog(locked: locked).record(
        [(.pinChanged, Event.Detail(detail))], walletKey: unlocked.walletKey)
    }
  }
}
