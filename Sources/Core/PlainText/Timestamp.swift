import Glibc

/// Seconds since 1970, as text.
package enum Timestamp {
  /// "2026-12-25T19:06:54Z", for programs.
  package static func iso8601(_ seconds: Int) -> String {
    text(seconds, "%Y-%m-%dT%H:%M:%SZ", splitBy: gmtime_r)
  }

  /// "2026-12-25 20:06:54 CET", for people.
  package static func local(_ seconds: Int) -> String {
    text(seconds, "%Y-%m-%d %H:%M:%S %Z", splitBy: localtime_r)
  }

  private static func text(
    _ seconds: Int, _ format: String,
    splitBy split: (UnsafePointer<time_t>, UnsafeMutablePointer<tm>) -> UnsafeMutablePointer<tm>?
  ) -> String {
    var (seconds, parts) = (seconds, tm())
    _ = split(&seconds, &parts)
    return String(unsafeUninitializedCapacity: 64) { room in
      room.withMemoryRebound(to: CChar.self) { room in
        room.baseAddress.map { strftime($0, room.count, format, &parts) } ?? 0
      }
    }
  }
}
