import Coding
import Platform
import Sodium
import WalletFormats

/// A phrase that was printed is not yet a phrase that the owner has. This keeps the difference.
package struct PhraseChecks: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// When the present phrase was last typed back on this device, in seconds since 1970. Nil if never.
  package func lastTime() throws -> Int? {
    try lastTime(for: try wallet.snapshot().keys.seedSlot)
  }

  package func lastTime(for slot: SeedSlot) throws -> Int? {
    try phraseCheck().valueUnlessLost()?.time(for: slot)
  }

  /// Whether the phrase was printed where nobody may have kept it, and has not been typed back since.
  package func mayBeLost() throws -> Bool {
    guard let slot = files.keys().value?.seedSlot else { return false }
    let check = phraseCheck()
    // A damaged note may have said so, and only a wallet without secrets can have had one that did.
    if case .malformed = check { return files.secretsOutline(.secrets).value?.isEmpty == true }
    return try check.valueUnlessLost()?.mayBeLost(for: slot) ?? false
  }

  /// The same keys, with what the phrase has left here for a wallet whose PIN slot lacks it.
  func completing(_ keys: WalletKeys) -> WalletKeys {
    guard keys.phrasePublicKey == nil else { return keys }
    return keys.knowing(
      phrasePublicKey: phraseCheck().value?.phrasePublicKey(walletKey: keys.walletKey))
  }

  private func phraseCheck() -> ReadResult<PhraseCheck> {
    location.state.read(PhraseCheck.name).decoded(PhraseCheck.init(stored:))
  }

  /// False if the key of the secrets is sealed to something other than this phrase.
  package func opensSecrets(_ recovery: Recovery) throws -> Bool {
    guard let seal = try files.secretsHead().flatMap(SecretsFile.keySeal) else { return true }
    return recovery.keys.secretsKey(for: seal) != nil
  }

  package func note(by recovery: Recovery) {
    note(for: recovery.seedSlot, keys: recovery.keys)
  }

  /// It counts only if the backup has this wallet's present phrase.
  package func note(by backup: OpenBackup) {
    note(for: backup.file.seedSlot, keys: backup.keys)
  }

  private func note(for slot: SeedSlot, keys: WalletKeys) {
    let isPresent = { files.keys().value?.seedSlot == slot }
    // A copy from another device has nowhere to note it, and the reset that it needs will.
    guard Path.isFolder(location.state.path), isPresent() else { return }
    wallet.warnIfFails("noting that the phrase was checked") {
      try wallet.withLock {
        if isPresent() { try PhraseChecks.save(slot, at: clock.date, keys: keys, in: $0) }
      }
    }
  }

  /// With no time, it says that the phrase may be lost.
  static func save(_ slot: SeedSlot, at time: Int?, keys: WalletKeys, in locked: LockedWallet)
    throws
  {
    try locked.state.replace(
      PhraseCheck.name, with: PhraseCheck(of: slot, at: time, keys: keys).stored)
  }
}
