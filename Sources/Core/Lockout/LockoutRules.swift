import Platform

/// Whether a guess would be checked now.
package enum LockoutState: Equatable, Sendable {
  case ready
  case waiting(nanoseconds: Int)
  case blocked
}

/// Every rule about the two counts and the wipe, as one pure function: `decide`.
///
/// The wallet tells it what happened, and carries out the decision. Nothing here reads a file, a
/// clock or a backend.
package struct LockoutRules: Sendable {
  package enum Event: Sendable {
    /// Someone wants to know how the wallet stands. The count is nil if the backend's is not known.
    case look(backend: BackendCount?)
    /// A hashed PIN is about to go to the backend. The stamp is the `Path.stamp` of `secrets`.
    case attemptStarts(secretsIdentity: String)
    /// The backend's three answers. After a refusal the entry is the one from before the attempt.
    case backendRefused(BackendCount)
    case pinWasWrong
    case pinWasRight
    /// The wallet is blocked, and a crash may have come before its wipe.
    case blockResumes(backend: BackendCount?, secretsIdentity: String)
  }

  package struct Decision: Equatable, Sendable {
    package let state: LockoutState
    package let failures: Int
    /// What `lockout` must hold now. Nil means that it stays as it is.
    package var ownCount: OwnCount?
    package var wipes: Bool = false
  }

  private let policy: Policy
  private let wipesAtLimit: Bool
  private let backendAdoptsHigherCount: Bool

  package init(policy: Policy, wipesAtLimit: Bool, backendAdoptsHigherCount: Bool) {
    self.policy = policy
    self.wipesAtLimit = wipesAtLimit
    self.backendAdoptsHigherCount = backendAdoptsHigherCount
  }

  /// `stored` is what `lockout` holds, or nil if that is lost.
  package func decide(_ event: Event, stored: OwnCount?, at now: Instant) -> Decision {
    let ownCount = stored ?? .clear
    switch event {
    case .look(let backendCount):
      let backend =
        backendCount ?? BackendCount(failures: ownCount.backendFailures, stage: .open, wait: 0)
      guard backend.stage == .open, max(ownCount.failures, backend.failures) < policy.limit else {
        return blocked
      }
      let reconciled = reconcile(stored, backendFailures: backend.failures, at: now)
      return self.decision(keeping: reconciled, backendWait: backend.wait, at: now)

    case .attemptStarts(let secretsIdentity):
      let failures = ownCount.failures + 1
      let counted = OwnCount(
        FailureRecord(failures: failures, since: now),
        backendFailures: backendAdoptsHigherCount ? failures : ownCount.backendFailures + 1,
        wrongPins: ownCount.wrongPins, wipeTarget: isOneFromWipe(ownCount) ? secretsIdentity : "")
      return self.decision(keeping: counted, at: now)

    case .backendRefused(let backendCount):
      let failures =
        backendCount.stage == .open ? max(backendCount.failures, ownCount.failures) : policy.limit
      // A refusal is never "ready", even if the backend's wait ended while it was answering.
      return Decision(
        state: state(failures: failures, wait: max(1, backendCount.wait)), failures: failures,
        ownCount: ownCount
      )

    case .pinWasWrong:
      let wait = policy.wait(afterFailures: ownCount.failures) * Instant.second
      let state = state(failures: ownCount.failures, wait: wait)
      var decision = Decision(state: state, failures: ownCount.failures)
      decision.wipes = isOneFromWipe(ownCount)
      if wipesAtLimit, state != .blocked {
        decision.ownCount = OwnCount(
          ownCount.record, backendFailures: ownCount.backendFailures,
          wrongPins: ownCount.wrongPins + 1)
      }
      return decision

    case .pinWasRight:
      return Decision(state: .ready, failures: 0, ownCount: .clear)

    case .blockResumes(let backendCount, let secretsIdentity):
      // The backend must have found the last attempt wrong, and `secrets` must be the very file that
      // was there then, or gone. So neither a crash beside a right PIN nor a restored backup leads to a wipe.
      var decision = blocked
      decision.wipes =
        isOneFromWipe(ownCount) && backendCount?.stage == .exhausted && !ownCount.wipeTarget.isEmpty
        && [ownCount.wipeTarget, ""].contains(secretsIdentity)
      return decision
    }
  }

  /// Whether one more wrong PIN would wipe. That takes `limit` PINs that were compared and found
  /// wrong, so attempts that never finished can block a wallet and never wipe it.
  package func isOneFromWipe(_ ownCount: OwnCount) -> Bool {
    wipesAtLimit && ownCount.wrongPins == policy.limit - 1
  }

  /// Whether wrong PINs from here to the limit would wipe.
  package func isHeadingForWipe(_ ownCount: OwnCount) -> Bool {
    wipesAtLimit && ownCount.wrongPins == ownCount.failures
  }

  private var blocked: Decision { Decision(state: .blocked, failures: policy.limit) }

  /// An entry that is lost, behind or an old copy says nothing of when the wait began. So it is
  /// rebuilt with the higher count, and its wait starts anew.
  private func reconcile(_ stored: OwnCount?, backendFailures: Int, at now: Instant)
    -> OwnCount
  {
    if let stored, stored.backendFailures == backendFailures, stored.failures >= backendFailures {
      return OwnCount(
        stored.record.restartedIfInFuture(at: now), backendFailures: backendFailures,
        wrongPins: stored.wrongPins)
    }
    let failures = max(stored?.failures ?? 0, backendFailures)
    // If the backend's count has fallen, a right PIN may have come since, and those wrong ones are past.
    let wrongPins = backendFailures < stored?.backendFailures ?? 0 ? 0 : stored?.wrongPins ?? 0
    return OwnCount(
      FailureRecord(failures: failures, since: now), backendFailures: backendFailures,
      wrongPins: wrongPins)
  }

  private func decision(keeping ownCount: OwnCount, backendWait: Int = 0, at now: Instant)
    -> Decision
  {
    let wait = max(ownCount.record.wait(under: policy, at: now), backendWait)
    return Decision(
      state: state(failures: ownCount.failures, wait: wait), failures: ownCount.failures,
      ownCount: ownCount)
  }

  private func state(failures: Int, wait: Int) -> LockoutState {
    if failures >= policy.limit { return .blocked }
    return wait > 0 ? .waiting(nanoseconds: wait) : .ready
  }
}
