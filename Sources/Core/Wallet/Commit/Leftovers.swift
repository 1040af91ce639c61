import Coding
import Platform
import WalletFormats

extension LockedWallet {
  /// Removes what killed commands left half done. It comes before any write, since on a tight disk
  /// these files may hold the very room that the PIN or the phrase needs.
  func clearLeftovers() {
    wallet.warnIfFails("clearing drafts away") {
      for name in try files.ownDataNames() { try data.removeDrafts(for: name) }
      for name in try files.ownStateNames() { try state.removeDrafts(for: name) }
    }
    wallet.warnIfFails("clearing staged files away") {
      // Only a whole wallet with its own secrets shows that the commit for these never came.
      guard files.hasStagedFiles, let slot = (try? WalletSnapshot(reading: files))?.keys.seedSlot,
        files.secretsOutline(.secrets).value?.seedSlot == slot
      else { return }
      try discardStaged()
    }
  }
}

extension LockedFolder {
  /// The entry itself if it is a draft, and for a link the draft beside the file that it leads to.
  fileprivate func removeDrafts(for name: String) throws {
    if let original = StrayName.original(ofDraft: name) { return try removeDraft(of: original) }
    try removeDraft(behindLink: name)
  }
}
