import JSONOutput
import PlainText
import Platform
import Wallet
import WalletFormats

extension PastFailures {
  /// A sentence on when they were, after a space. Empty if there were none.
  var when: String {
    guard let first = times.first, let last = times.last else {
      return count == 0 ? "" : " The history does not say when."
    }
    let span =
      first == last
      ? "at \(Timestamp.local(first))"
      : "between \(Timestamp.local(first)) and \(Timestamp.local(last))"
    guard times.count == count else {
      return " \(times.count) of them came \(span), and the history lacks the rest."
    }
    return " \(count == 1 ? "It" : "They") came \(span)."
  }

  var fields: [String: JSON] {
    [
      "previous_failures": .number(count),
      "previous_failure_times": .list(times.map { .text(Timestamp.iso8601($0)) }),
    ]
  }
}

extension Unlocked {
  var message: String {
    guard failuresBefore.count > 0 else { return "PIN accepted." }
    return "PIN accepted after \(counted(failuresBefore.count, "wrong attempt"))."
      + failuresBefore.when
  }
}

extension Status {
  /// Whether the owner should hear, before the next try, that a wipe is coming.
  var isNearWipe: Bool { isHeadingForWipe && (1...3).contains(attemptsRemaining) }
}
