import Platform
import WalletFormats

/// What became of the secrets at a wrong PIN.
package enum WipeOutcome: Sendable {
  /// The limit is not reached, or the wallet only blocks.
  case notDue
  /// Some of the failures were attempts that never finished, and may have been the right PIN.
  case spared
  case erased
  /// `secrets` is gone, and a copy of it is not. A warning names each.
  case copyRemains
  /// `secrets` is still there. The next PIN check tries again.
  case failed
}

struct Wipe: LockedJob {
  let locked: LockedWallet

  /// Erases `secrets` first, and then its temporary file and its staged and moved-aside copies. It tries every one.
  func run(of slot: SeedSlot) -> WipeOutcome {
    let isFileGone = erase(DataFile.secrets.name, of: slot)
    var areCopiesGone = false
    wallet.warnIfFails("erasing the secrets") {
      let copies = try files.ownDataNames().filter {
        StrayName.original(ofMovedAside: $0) == DataFile.secrets.name
      }
      let areMovedAsideGone = copies.filter { !erase($0, of: slot) }.isEmpty
      try Staging(locked: locked).discard()
      areCopiesGone = areMovedAsideGone
    }
    wallet.warnIfFails(
      "erasing the copy of the signers and payees", RulebookWriter(locked: locked).removeCopy)
    if isFileGone { return areCopiesGone ? .erased : .copyRemains }
    // Only its temporary file may have resisted.
    return files.storedSecrets().isMissing ? .copyRemains : .failed
  }

  /// Returns whether nothing of this wallet's is left under that name. Another wallet's file may be
  /// its only copy, and is no guesser's to erase.
  private func erase(_ name: String, of slot: SeedSlot) -> Bool {
    let path = Path.followingLinks(data.readOnly.path(of: name))
    do {
      let isForeign = files.storedSecrets(named: name).value.map(slot.mayOwn) == false
      if try isForeign || !data.eraseContent(of: name) {
        wallet.warn(.notOurs(path: path))
        // One that was moved aside under other keys may be this wallet's, from before a rotation.
        return name == DataFile.secrets.name
      } else if name != DataFile.secrets.name {
        try data.remove(name)
      }
      return true
    } catch {
      wallet.warn(.unfinished(step: "erasing the secrets", error))
      return false
    }
  }
}
