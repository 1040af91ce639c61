import PlainText
import Platform
import Sodium

/// A transaction as it is shown for consent. Each line of it starts with a bar, so that it cannot
/// pose as pinctl's own words.
struct Preview {
  private static let rowLimit: Int = 40
  private static let rowWidth: Int = 76

  let digest: String
  let text: String

  init(_ content: SecretBytes) {
    digest = Array(Digest.sha256(content)).hex
    var lines = ["Transaction of \(counted(content.count, "byte")):"]
    if !content.contains(0), let whole = String(validating: content, as: UTF8.self) {
      let rows = Preview.rows(of: whole)
      lines += rows.prefix(Preview.rowLimit)
      if rows.count > Preview.rowLimit {
        lines.append("This is a summary: the rest is too long to show, but all of it gets signed.")
      }
    } else {
      lines.append(
        "This is a summary: the content is binary and is not shown, but all of it gets signed.")
    }
    text = (lines + ["SHA-256: " + digest]).joined(separator: "\n") + "\n"
  }

  /// One more than the limit at most. A row that continues a line starts with `+`.
  private static func rows(of text: String) -> [String] {
    var (rows, width, isAtLineStart) = ([String](), 0, true)
    for scalar in text.unicodeScalars where rows.count <= rowLimit {
      if isAtLineStart || (width >= rowWidth && scalar != "\n") {
        rows.append(isAtLineStart ? "| " : "+ ")
        width = 0
      }
      isAtLineStart = scalar == "\n"
      guard !isAtLineStart else { continue }
      let shown = String(scalar).visible
      rows[rows.count - 1] += shown
      width += shown.unicodeScalars.count
    }
    return rows
  }
}
