import Coding
import Platform

/// A count of failures, and when the wait for the latest one began.
package struct FailureRecord: Equatable, Sendable {
  package static let clear: FailureRecord = FailureRecord(
    failures: 0, since: Instant(bootID: "", nanoseconds: 0))

  package let failures: Int
  private let since: Instant

  package init(failures: Int, since: Instant) {
    self.failures = failures
    self.since = since
  }

  /// Nanoseconds left. How long the machine was off is unknown, so after a reboot the wait runs
  /// again from the boot.
  package func wait(under policy: Policy, at now: Instant) -> Int {
    let start = now.bootID == since.bootID ? since.nanoseconds : 0
    let elapsed = max(0, now.nanoseconds - start)
    return max(0, policy.wait(afterFailures: failures) * Instant.second - elapsed)
  }

  /// Restarts a wait that seems to begin in the future, which would otherwise not run down.
  package func restartedIfInFuture(at now: Instant) -> FailureRecord {
    let isAhead = now.bootID == since.bootID && now.nanoseconds < since.nanoseconds
    return isAhead ? FailureRecord(failures: failures, since: now) : self
  }
}

extension FailureRecord {
  package init(from reader: inout Reader) throws {
    self.init(
      failures: try reader.number(in: 0...Policy.countRange.upperBound),
      since: Instant(bootID: try reader.text(), nanoseconds: try reader.number(size: 8)))
  }

  package func write(to writer: Writer) {
    writer.number(failures)
    writer.text(since.bootID)
    writer.number(since.nanoseconds, size: 8)
  }
}

extension Int {
  /// Nanoseconds as whole seconds. Rounding up means that waiting this long is always enough.
  package var secondsRoundedUp: Int { self / Instant.second + (self % Instant.second).signum() }
}
