import Glibc

/// A moment that setting the date cannot move.
package struct Instant: Equatable, Sendable {
  package static let second: Int = 1_000_000_000

  package let bootID: String
  /// Since that boot, suspension included.
  package let nanoseconds: Int

  package init(bootID: String, nanoseconds: Int) {
    self.bootID = bootID
    self.nanoseconds = nanoseconds
  }
}

/// A machine's clocks. Tests and `simulate` supply their own.
package protocol Clock {
  func bootID() throws -> String
  func nanoseconds(on clock: clockid_t) -> Int
}

extension Clock {
  package var uptime: Int { nanoseconds(on: CLOCK_BOOTTIME) }
  /// Seconds since 1970. For labels and expiry dates, never for waits.
  package var date: Int { max(0, nanoseconds(on: CLOCK_REALTIME) / Instant.second) }

  package func now() throws -> Instant { Instant(bootID: try bootID(), nanoseconds: uptime) }
}

package struct SystemClock: Clock, Sendable {
  private static let boot: Result<String, any Error> = Result {
    let file = try Descriptor(open: "/proc/sys/kernel/random/boot_id")
    return try String(unsafeUninitializedCapacity: 36) {
      try file.read(into: UnsafeMutableRawBufferPointer(start: $0.baseAddress, count: 36))
    }
  }

  package init() {}

  package func bootID() throws -> String { try SystemClock.boot.get() }

  package func nanoseconds(on clock: clockid_t) -> Int {
    var time = timespec()
    clock_gettime(clock, &time)
    return time.tv_sec * Instant.second + time.tv_nsec
  }

  /// A signal may end the sleep early.
  package static func sleep(nanoseconds: Int) {
    var time = timespec(tv_sec: nanoseconds / Instant.second, tv_nsec: nanoseconds % Instant.second)
    nanosleep(&time, nil)
  }
}
