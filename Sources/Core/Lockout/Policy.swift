import Coding

/// How long each failure makes a guesser wait, and which one blocks. Times are in seconds.
package struct Policy: Equatable, Sendable {
  package static let countRange: ClosedRange<Int> = 1...100
  package static let delayRange: ClosedRange<Int> = 0...86_400
  package static let wallet: Policy = Policy(delayAfter: 3, delay: 30, maxDelay: 3600, limit: 10)
  package static let backoff: Policy = Policy(delayAfter: 5, delay: 30, maxDelay: 3600, limit: 20)

  package var delayAfter: Int
  package var delay: Int
  package var maxDelay: Int
  package var limit: Int

  package init(delayAfter: Int, delay: Int, maxDelay: Int, limit: Int) {
    self.delayAfter = delayAfter
    self.delay = delay
    self.maxDelay = maxDelay
    self.limit = limit
  }

  package var isInRange: Bool {
    [delayAfter, limit].allSatisfy(Policy.countRange.contains)
      && [delay, maxDelay].allSatisfy(Policy.delayRange.contains)
  }

  package func wait(afterFailures failures: Int) -> Int {
    guard failures >= delayAfter else { return 0 }
    // Twenty doublings take any delay past the longest allowed, and cannot overflow.
    return min(delay << min(failures - delayAfter, 20), maxDelay)
  }

  /// The wait after each failure but the last, which blocks.
  package var schedule: [Int] { (1..<limit).map(wait(afterFailures:)) }
}

extension Policy {
  package init(from reader: inout Reader) throws {
    self.init(
      delayAfter: try reader.number(), delay: try reader.number(), maxDelay: try reader.number(),
      limit: try reader.number())
    guard isInRange else { throw FormatError.malformed }
  }

  package func write(to writer: Writer) {
    for value in [delayAfter, delay, maxDelay, limit] { writer.number(value) }
  }
}
