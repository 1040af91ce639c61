import PlainText
import SecretText

/// A file's own text, as it is shown for consent.
///
/// Each row starts with `|`, or with `+` where it continues a line, so that the file cannot pose as
/// pinctl's own words. Hidden characters and look-alikes are spelled out, as in `<U+202E>`.
struct QuotedText {
  private static let barWidth: Int = 2

  private let text: String
  private let lookAlikes: Set<Int>

  init(_ text: String) {
    self.text = text
    lookAlikes = LookAlikes.positions(in: text)
  }

  var hasLookAlikes: Bool { !lookAlikes.isEmpty }

  /// Rows of at most `width` cells. It stops once it has more than `limit`.
  func rows(width: Int, limit: Int = .max) -> [String] {
    var rows: [String] = []
    var used = 0
    var isAtLineStart = true
    func append(_ scalar: Unicode.Scalar) {
      if used + scalar.widestCellCount > width, used > QuotedText.barWidth {
        rows.append("+ ")
        used = QuotedText.barWidth
      }
      rows[rows.count - 1].unicodeScalars.append(scalar)
      used += scalar.widestCellCount
    }
    for (position, scalar) in text.unicodeScalars.enumerated() {
      guard rows.count <= limit else { break }
      if isAtLineStart {
        rows.append("| ")
        used = QuotedText.barWidth
      }
      isAtLineStart = scalar == "\n"
      guard !isAtLineStart else { continue }
      if scalar.isHidden || lookAlikes.contains(position) {
        for part in scalar.spelledOut.unicodeScalars { append(part) }
      } else {
        append(scalar)
      }
    }
    return rows
  }
}
