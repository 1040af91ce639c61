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

extension Wallet {
  /// `beforeCommit` runs when nothing but the commit is left. If it throws, nothing is saved.
  package func create(
    pin: Pin, phrase: Phrase, custody: PhraseCustody = .inAFile, settings: Settings,
    beforeCommit: () throws -> Void = {}
  ) throws {
    let walletKey = Key.random()
    let seedSlot = try SeedSlot(walletKey: walletKey, phrase: phrase)
    let commit = Commit(
      pin: try HashedPin(pin, cost: settings.cost), settings: settings, walletKey: walletKey,
      seed: TaggedSlot(vouchingFor: seedSlot, walletKey: walletKey))
    try withNewWallet { locked in
      try locked.carryOut(commit) {
        try locked.data.create()
        try locked.save(SecretsFile(seedSlot: seedSlot, walletKey: walletKey))
        if custody == .mayBeLost {
          try locked.state.replace(
            PhraseCheck.name, with: PhraseCheck(of: seedSlot, at: nil).stored)
        }
        try beforeCommit()
      }
      if custody == .shown { locked.notePhraseChecked(for: seedSlot) }
    }
  }

  /// For a commit that makes the wallet. If it fails, no folder is left.
  func withNewWallet(_ commit: (LockedWallet) throws -> Void) throws {
    try withLockCreatingFolder { locked in
      guard try !exists() else { throw WalletError.changedMeanwhile }
      do {
        // These would be of an earlier wallet, or of a try that never committed.
        try locked.discardStaged()
        try locked.forgetBackups()
        try locked.state.remove(BackupPlaces.name)
        try locked.data.eraseContent(of: DataFile.secrets.name)
        if !files.history().isMissing { try locked.data.moveAside(DataFile.history.name) }
        try commit(locked)
      } catch {
        warnIfFails("cleaning up") {
          guard try !exists() else { return }
          try locked.data.eraseContent(of: DataFile.secrets.name)
          try locked.state.remove(PhraseCheck.name)
          locked.data.removeIfEmpty()
        }
        throw error
      }
    }
  }

  /// `detail` goes into the history.
  package func change(
    _ unlocked: Unlocked, to pin: Pin, settings: Settings, detail: String = "",
    beforeCommit: () throws -> Void = {}
  ) throws {
    let hashed = try HashedPin(pin, cost: settings.cost)
    try withLock { locked in
      let old = try locked.open(after: unlocked)
      let commit = Commit(pin: hashed, settings: settings, replacing: old, unlocked)
      try locked.carryOut(commit, beforeRename: beforeCommit)
      locked.record([(.pinChanged, Event.Detail(detail))], walletKey: unlocked.walletKey)
      locked.renewRulebookAfterCommit(walletKey: unlocked.walletKey)
    }
  }
}
