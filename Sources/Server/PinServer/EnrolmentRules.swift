import Lockout

/// What the operator demands of a new enrolment's policy.
package struct EnrolmentRules {
  private let maxLimit: Int
  /// In seconds. With 0, waits are the client's choice.
  private let minDelay: Int

  package init(maxLimit: Int, minDelay: Int = 0) {
    (self.maxLimit, self.minDelay) = (maxLimit, minDelay)
  }

  /// Nil if the policy passes.
  func objection(to policy: Policy) -> String? {
    if policy.limit > maxLimit { return "It allows a --limit of at most \(maxLimit)." }
    guard minDelay > 0 else { return nil }
    if min(policy.delay, policy.maxDelay) < minDelay {
      return "It needs a --delay and a --max-delay of at least \(minDelay) seconds."
    }
    // Half of the tries must meet a wait, unless no more of them are free than by default.
    let latestStart = max(Policy.wallet.delayAfter, policy.limit / 2)
    guard min(policy.delayAfter, policy.limit) > latestStart else { return nil }
    return
      "It needs waits that start sooner: a --delay-after of at most \(latestStart) for that --limit."
  }
}
