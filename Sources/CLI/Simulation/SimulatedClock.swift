import Glibc
import Platform

/// A machine whose date, uptime and boots are ours to move.
package final class SimulatedClock: Clock {
  private var boots: Int = 0
  /// Nanoseconds, like the others. It starts at thirty days, which a reboot then takes away.
  package var sinceBoot: Int = 30 * 86_400 * Instant.second
  package var since1970: Int = 1_800_000_000 * Instant.second
  /// What `advance` has added up.
  package private(set) var elapsed: Int = 0

  package init() {}

  package func bootID() -> String { "simulated-\(boots)" }

  package func nanoseconds(on clock: clockid_t) -> Int {
    clock == CLOCK_REALTIME ? since1970 : sinceBoot
  }

  package func advance(nanoseconds: Int) {
    sinceBoot += nanoseconds
    since1970 += nanoseconds
    elapsed += nanoseconds
  }

  package func reboot() {
    boots += 1
    sinceBoot = 0
  }
}
