/// A backend's own count of failures.
package struct BackendCount: Equatable, Sendable {
  package enum Stage: UInt8, Sendable {
    /// It still holds the share, and compares proofs.
    case open
    /// The last allowed attempt was compared and was wrong. Only this can justify a wipe.
    case exhausted
    /// It refuses every proof for another reason: it was told to, or the last attempt was cut short.
    case blocked
  }

  package let failures: Int
  package let stage: Stage
  /// Nanoseconds left.
  package let wait: Int

  package init(failures: Int, stage: Stage, wait: Int) {
    self.failures = failures
    self.stage = stage
    self.wait = wait
  }
}
