import Dispatch
import Platform
import Sodium

/// The shares that a finger releases, by enrolment. They are in memory only, so a reboot ends them.
///
/// Asking for a new one takes no PIN. It ends the old one, and opens nothing until somebody who has the
/// PIN seals something under it. So only the PIN restarts the time and the misses of a share that matters.
final class FingerShares: @unchecked Sendable {
  private static let lifetime: Int = 48 * 3600 * Instant.second
  private static let missLimit: Int = 5

  private struct Held {
    let share: Key
    let fingers: [String]
    let since: Int
    var misses: Int = 0
  }

  private let clock: any Clock
  private let turns: DispatchQueue = DispatchQueue(label: "finger shares")
  private var all: [[UInt8]: Held] = [:]

  init(clock: any Clock) { self.clock = clock }

  var isEmpty: Bool { use { $0.isEmpty } }

  func has(_ digest: [UInt8]) -> Bool { use { $0[digest] != nil } }

  func renew(_ digest: [UInt8], for fingers: [String]) -> Key {
    let held = Held(share: .random(), fingers: fingers, since: clock.uptime)
    use { $0[digest] = held }
    return held.share
  }

  func drop(_ digest: [UInt8]) { use { $0[digest] = nil } }

  func countMiss(at digest: [UInt8]) { use { $0[digest]?.misses += 1 } }

  /// Ends a share that was made for other fingers, and then returns false.
  func keep(_ digest: [UInt8], ifMadeFor fingers: [String]) -> Bool {
    use { all in
      guard let held = all[digest], !held.fingers.isEmpty, held.fingers != fingers else {
        return true
      }
      all[digest] = nil
      return false
    }
  }

  /// As on a phone, a match clears the misses before it.
  func takeAfterMatch(at digest: [UInt8]) -> Key? {
    use { all in
      all[digest]?.misses = 0
      return all[digest]?.share
    }
  }

  private func use<Result>(_ body: (inout [[UInt8]: Held]) -> Result) -> Result {
    turns.sync {
      all = all.filter {
        clock.uptime - $0.value.since < FingerShares.lifetime
          && $0.value.misses < FingerShares.missLimit
      }
      return body(&all)
    }
  }
}
