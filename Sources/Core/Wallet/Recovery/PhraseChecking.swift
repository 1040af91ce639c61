import Coding
import Platform
import Sodium
import WalletFormats

/// A phrase that was printed is not yet a phrase that the owner has. These keep the difference.
extension Wallet {
  /// When the present phrase was last typed back on this device, in seconds since 1970. Nil if never.
  package func phraseCheckTime() throws -> Int? {
    try phraseCheckTime(for: try snapshot().keys.seedSlot)
  }

  package func phraseCheckTime(for slot: SeedSlot) throws -> Int? {
    try phraseCheck().valueUnlessLost()?.time(for: slot)
  }

  /// Whether the phrase was printed where nobody may have kept it, and has not been typed back since.
  package func mayPhraseBeLost() throws -> Bool {
    guard let slot = files.keys().value?.seedSlot else { return false }
    let check = phraseCheck()
    // A damaged note may have said so, and only a wallet without secrets can have had one that did.
    if case .malformed = check { return files.secretsOutline(.secrets).value?.isEmpty == true }
    return try check.valueUnlessLost()?.mayBeLost(for: slot) ?? false
  }

  private func phraseCheck() -> ReadResult<PhraseCheck> {
    location.state.read(PhraseCheck.name).decoded(PhraseCheck.init(stored:))
  }

  package func notePhraseChecked(by recovery: Recovery) {
    notePhraseChecked(for: recovery.seedSlot)
  }

  /// It counts only if the backup has this wallet's present phrase.
  package func notePhraseChecked(by backup: OpenBackup) {
    notePhraseChecked(for: backup.file.seedSlot)
  }

  private func notePhraseChecked(for slot: SeedSlot) {
    let isPresent = { files.keys().value?.seedSlot == slot }
    // A copy from another device has nowhere to note it, and the reset that it needs will.
    guard Path.isFolder(location.state.path), isPresent() else { return }
    warnIfFails(LockedWallet.notingStep) {
      try withLock { if isPresent() { $0.notePhraseChecked(for: slot) } }
    }
  }
}

extension LockedWallet {
  fileprivate static let notingStep: String = "noting that the phrase was checked"

  func notePhraseChecked(for slot: SeedSlot) {
    wallet.warnIfFails(LockedWallet.notingStep) {
      try state.replace(PhraseCheck.name, with: PhraseCheck(of: slot, at: wallet.clock.date).stored)
    }
  }
}
