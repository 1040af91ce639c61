import PlainText
import SecretText

/// A file's own text, as it is shown for consent.
///
/// Each row starts with `|`, or with `+` where it continues a line, so that the file cannot pose as
/// pinctl's own words. Hidden characters and look-alikes are spelled out, as in `<U+202E>`.
struct QuotedText {
  private static let barWidth: Int = 2

  /// Whether it has more rows than its limit, at the standard width.
  private(set) var isCut: Bool = false
  private let scalars: [Unicode.Scalar]
  private let isLookAlike: [Bool]
  private let rowLimit: Int
  private var standardRows: [String] = []

  init(_ text: String, rowLimit: Int) {
    self.rowLimit = rowLimit
    // So many fill more rows than are shown, whatever they are.
    let start = Substring(text.utf8.prefix(Limit.textBytes))
    scalars = Array(start.unicodeScalars.prefix((rowLimit + 1) * Preview.standardWidth))
    isLookAlike = LookAlikes.marks(in: scalars)
    standardRows = layOut(width: Preview.standardWidth, limit: rowLimit + 1)
    isCut = standardRows.count > rowLimit || text.utf8.count > Limit.textBytes
    standardRows = Array(standardRows.prefix(rowLimit))
  }

  var hasLookAlikes: Bool { isLookAlike.contains(true) }

  /// Rows of at most `width` cells.
  func rows(width: Int) -> [String] {
    guard width != Preview.standardWidth else { return standardRows }
    return layOut(width: width, limit: isCut ? rowLimit : .max)
  }

  private func layOut(width: Int, limit: Int) -> [String] {
    var rows: [String] = []
    var (row, used): ([UInt8], Int) = ([], 0)
    func startRow(_ bar: String) {
      if !row.isEmpty { rows.append(String(decoding: row, as: UTF8.self)) }
      (row, used) = (Array(bar.utf8), QuotedText.barWidth)
    }
    func append(_ scalar: Unicode.Scalar) {
      let cells = scalar.widestCellCount
      if used + cells > width, used > QuotedText.barWidth { startRow("+ ") }
      UTF8.encode(scalar) { row.append($0) }
      used += cells
    }
    var isAtLineStart = true
    for (scalar, isLookAlike) in zip(scalars, isLookAlike) {
      guard rows.count < limit else { break }
      if isAtLineStart { startRow("| ") }
      isAtLineStart = scalar == "\n"
      guard !isAtLineStart else { continue }
      if scalar.isHidden || isLookAlike {
        for part in scalar.spelledOut.unicodeScalars { append(part) }
      } else {
        append(scalar)
      }
    }
    startRow("")
    return Array(rows.prefix(limit))
  }
}
