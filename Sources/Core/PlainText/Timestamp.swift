import FoundationEssentials
import Glibc

/// Seconds since 1970, as text.
package enum Timestamp {
  /// "2026-12-25T19:06:54Z", for programs.
  package static func iso8601(_ seconds: Int) -> String {
    Date(timeIntervalSince1970: Double(seconds)).ISO8601Format()
  }

  /// "2026-12-25", in UTC, for the name of a file.
  package static func day(_ seconds: Int) -> String { String(iso8601(seconds).prefix(10)) }

  /// "2026-12-25 20:06:54 CET", for people. FoundationEssentials knows no time zones, so this is libc's.
  package static func local(_ seconds: Int) -> String {
    var (seconds, parts) = (seconds, tm())
    localtime_r(&seconds, &parts)
    var text = [UInt8](repeating: 0, count: 64)
    let size = strftime(&text, 64, "%Y-%m-%d %H:%M:%S %Z", &parts)
    return String(decoding: text[..<size], as: UTF8.self)
  }
}
