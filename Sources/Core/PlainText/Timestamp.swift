import FoundationEssentials
import Glibc

/// Seconds since 1970, as text.
package enum Timestamp {
  /// "2026-12-25T19:06:54Z", for programs.
  package static func iso8601(_ seconds: Int) -> String {
    Date(timeIntervalSince1970: Double(seconds)).ISO8601Format()
  }

  /// The seconds that a text stands for: a whole day here for "2026-12-25", and one for
  /// "2026-12-25T19:06:54Z". Nil for any other form, and for a day that no month has.
  package static func span(_ text: String) -> Range<Int>? {
    let isDay = text.utf8.count == 10
    guard let date = try? Date(isDay ? text + "T00:00:00Z" : text, strategy: .iso8601) else {
      return nil
    }
    var (seconds, parts) = (Int(date.timeIntervalSince1970), tm())
    guard isDay else { return seconds..<seconds + 1 }
    guard day(seconds) == text else { return nil }
    gmtime_r(&seconds, &parts)
    parts.tm_isdst = -1
    var next = parts
    next.tm_mday += 1
    return mktime(&parts)..<mktime(&next)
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
