import Backend
import Lockout
import WalletFormats

/// What happens at the limit.
struct Block: LockedJob {
  let locked: LockedWallet

  /// Wipes if so told, and destroys the share. Each step can be repeated, and the last one records
  /// that all are done.
  @discardableResult
  func carryOut(_ current: inout WalletSnapshot, wiping: Bool) -> WipeOutcome {
    let outcome =
      wiping
      ? Wipe(locked: locked).run(of: current.keys.seedSlot)
      : current.settings.wipesAtLimit ? .spared : .notDue
    let limit = current.settings.policy.limit
    HistoryLog(locked: locked).update { history, now in
      history.addBlock(
        failures: limit, hasWiped: [.erased, .copyRemains].contains(outcome), at: now)
    }
    // Going on would drop the backend's word that the wipe is owed. It refuses every PIN as it is.
    guard outcome != .failed else { return outcome }
    wallet.warnIfFails("blocking") {
      do {
        try locked.backend(for: current.settings).block(current.enrolment.handle)
      } catch let error as BackendError where error.kind == .lost {
        // The backend has lost the enrolment, so the share is gone already.
      } catch let error as BackendError where error.kind == .countUnreadable {
        // Trying again would not help, and the wallet must be blocked all the same.
        wallet.warn(.shareNotDestroyed)
      }
      // An upgrade that was cut short leaves an unsafe enrolment with the same proof.
      try Retirement(locked: locked).retireEach {
        $0.isUnsafe && $0.isSuperseded(by: current.enrolment)
      }
      try store.markBlocked(&current.enrolment)
    }
    return outcome
  }

  /// Completes a block that a crash cut short.
  func resume(_ current: inout WalletSnapshot) throws {
    // Version 1.0 left an unsafe enrolment in its backend when it blocked.
    guard !current.enrolment.isBlocked || current.hasUnsafeEnrolment else { return }
    carryOut(&current, wiping: try isWipeOwed(current))
  }

  /// Whether a crash came between the last wrong PIN and its wipe.
  func isWipeOwed(_ current: WalletSnapshot) throws -> Bool {
    guard !current.enrolment.isBlocked, let stored = try current.readLockout(in: files),
      !stored.wipeTarget.isEmpty
    else {
      return false
    }
    let backendCount = try locked.backend(for: current.settings).countIfReadable(
      current.enrolment.handle)
    let event = LockoutRules.Event.blockResumes(
      backend: backendCount, secretsIdentity: files.secretsIdentity)
    return current.rules.decide(event, stored: stored, at: try wallet.clock.now()).wipes
  }
}
