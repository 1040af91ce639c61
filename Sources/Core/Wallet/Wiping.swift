import Platform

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

extension LockedWallet {
  /// Erases `secrets` first, and then its draft and its moved-aside copies. It tries every one.
  func wipeSecrets() -> WipeOutcome {
    var isComplete = true
    func attempt(_ erase: () throws -> Void) {
      do {
        try erase()
      } catch {
        wallet.warn(.unfinished(step: "erasing the secrets", error))
        isComplete = false
      }
    }
    attempt { try data.eraseContent(of: SecretsFile.name) }
    attempt {
      for name in try files.ownDataNames()
      where StrayName.original(ofMovedAside: name) == SecretsFile.name {
        attempt { try data.eraseWithLink(name) }
      }
    }
    guard case .missing = files.storedSecrets() else { return .failed }
    return isComplete ? .erased : .copyRemains
  }
}
