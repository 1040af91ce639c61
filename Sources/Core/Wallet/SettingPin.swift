import Pin
import Platform
import SeedPhrase
import Sodium

extension Wallet {
  /// `beforeCommit` runs when nothing but the commit is left. If it throws, nothing is saved.
  package func create(
    pin: Pin, phrase: Phrase, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws {
    let walletKey = Key.random()
    let seedSlot = try SeedSlot(walletKey: walletKey, phrase: phrase)
    let commit = Commit(
      pin: try HashedPin(pin, cost: settings.cost), settings: settings, walletKey: walletKey,
      seedSlot: seedSlot)
    try withLockCreatingFolder { locked in
      guard try !exists() else { throw WalletError.changedMeanwhile }
      do {
        try locked.carryOut(commit) {
          try location.data.create()
          try locked.save(SecretsFile(seedSlot: seedSlot, walletKey: walletKey))
          try beforeCommit()
        }
      } catch {
        warnIfFails("cleaning up") {
          guard try !exists() else { return }
          try locked.data.eraseContent(of: SecretsFile.name)
          location.data.removeIfEmpty()
          location.data.parent.removeIfEmpty()
        }
        throw error
      }
    }
  }

  package func change(
    _ unlocked: Unlocked, to pin: Pin, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws {
    let hashed = try HashedPin(pin, cost: settings.cost)
    try withLock { locked in
      let old = try locked.open(after: unlocked)
      let commit = Commit(pin: hashed, settings: settings, replacing: old, unlocked)
      try locked.carryOut(commit, beforeRename: beforeCommit)
    }
  }
}
