import JSONOutput
import PlainText
import Sodium

/// A transaction as it is shown for consent. It never shows a part as if it were the whole.
package struct Preview {
  /// How much of a text a script's log gets. The outputs of a payment are never cut.
  package static let textRowLimit: Int = 40
  /// Whether a text is too long is decided at this width, so that no window changes the warnings.
  package static let standardWidth: Int = 80

  package private(set) var cautions: [Caution]
  private let file: TransactionFile
  private let decoded: Decoded
  private let quoted: QuotedText?
  private let isTextCut: Bool

  /// `isWhole` is for a reader who will page through a text of any length.
  package init(_ file: TransactionFile, isWhole: Bool = false) {
    self.file = file
    decoded = file.decode()
    cautions = decoded.cautions
    quoted = decoded.quotedText.map(QuotedText.init)
    let limit = Preview.textRowLimit
    isTextCut =
      !isWhole && quoted?.rows(width: Preview.standardWidth, limit: limit).count ?? 0 > limit
    if quoted?.hasLookAlikes == true {
      cautions.append(
        Caution(
          .mixedScripts,
          "A word mixes alphabets that look alike. The odd letters are shown as <U+...>."))
    }
    if isTextCut {
      cautions.append(
        Caution(
          .notShown,
          "This is a summary: the rest is too long to show, but an approval covers all of it. --full shows it."
        ))
    }
  }

  /// No row is wider than `width` cells.
  package func rows(width: Int = standardWidth) -> [String] {
    let limit = isTextCut ? Preview.textRowLimit : .max
    let ending =
      [PreviewLine(file.digest, label: "SHA-256: ")]
      + cautions.map { PreviewLine($0.message, label: "Warning: ") }
    return decoded.lines.flatMap { $0.rows(width: width) }
      + (quoted?.rows(width: width, limit: limit).prefix(limit) ?? [])
      + ending.flatMap { $0.rows(width: width) }
  }

  /// What stays in sight beside the PIN pad: the amount and the recipient, or else the digest.
  package var summary: [String] { decoded.summary }

  /// The digest comes first, since the history cuts a long detail.
  package var historyDetail: String { "SHA-256 \(file.digest): " + decoded.historyLine }

  package var kind: String { decoded.kind }

  /// What it adds to a command's JSON output.
  package var fields: [String: JSON] {
    let warnings = cautions.map {
      JSON.object(["code": .text($0.code.rawValue), "message": .text($0.message)])
    }
    return [
      "transaction": .object(decoded.fields.merging(["kind": .text(kind)]) { $1 }),
      "warnings": .list(warnings), "sha256": .text(file.digest), "size": .number(file.bytes.count),
    ]
  }
}

/// A line of pinctl's own, in ASCII. Where it wraps, it goes on under its text and not its label.
struct PreviewLine {
  private let label: String
  private let text: String

  init(_ text: String, label: String = "") {
    self.label = label
    self.text = text
  }

  func rows(width: Int) -> [String] {
    // In a narrow window the label gets a row of its own.
    guard width - label.count >= 16 || label.isEmpty else {
      return label.wrappedStrictly(to: width) + text.wrappedStrictly(to: width)
    }
    let indent = "".padded(to: label.count)
    return text.wrappedStrictly(to: width - label.count).enumerated().map {
      ($0 == 0 ? label : indent) + $1
    }
  }
}

/// "0.25" for "25000000" and 8 places. Zeros at the end are dropped, down to `leastPlaces`.
func decimal(_ digits: String, places: Int, leastPlaces: Int) -> String {
  let padded = String(repeating: "0", count: max(0, places + 1 - digits.count)) + digits
  var fraction = padded.suffix(places)
  while fraction.count > leastPlaces, fraction.last == "0" { fraction.removeLast() }
  return padded.dropLast(places) + (fraction.isEmpty ? "" : "." + fraction)
}
