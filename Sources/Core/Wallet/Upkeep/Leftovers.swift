import Coding
import Platform
import WalletFormats

struct Leftovers: LockedJob {
  let locked: LockedWallet

  /// Removes what killed commands left half done. It comes before any write, since on a tight disk
  /// these files may hold the very room that the PIN or the phrase needs.
  func clear() {
    wallet.warnIfFails("clearing temporary files away") {
      for name in try files.ownDataNames() { try data.removeTempFiles(for: name) }
      for name in try files.ownStateNames() { try state.removeTempFiles(for: name) }
    }
    wallet.warnIfFails("clearing staged files away") {
      // Only a whole wallet with its own secrets shows that the commit for these never came.
      guard files.hasStagedFiles, let slot = (try? WalletSnapshot(reading: files))?.keys.seedSlot,
        files.secretsOutline(.secrets).value?.seedSlot == slot
      else { return }
      try Staging(locked: locked).discard()
    }
  }
}

extension LockedFolder {
  /// The entry itself if it is a temporary file, and for a link the temporary file beside the file that it leads to.
  fileprivate func removeTempFiles(for name: String) throws {
    if let original = StrayName.original(ofTempFile: name) {
      return try removeTempFile(of: original)
    }
    try removeTempFile(behindLink: name)
  }
}
