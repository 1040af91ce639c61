import PlainText
import Sodium

/// A transaction as it is shown for consent. It never shows a part as if it were the whole.
package struct Preview {
  /// How much of a text a script's log gets. The outputs of a payment are never cut.
  package static let textRowLimit: Int = 40
  /// Whether a text is too long is decided at this width, so that no window changes the warnings.
  package static let standardWidth: Int = 80

  package let transaction: Transaction
  package let digest: String
  package private(set) var cautions: [Caution]
  package let size: Int
  private let quoted: QuotedText?
  private let isTextCut: Bool

  /// `isWhole` is for a reader who will page through a text of any length.
  package init(
    _ bytes: [UInt8], network: Network = .mainnet, account: Account? = nil, isWhole: Bool = false
  ) {
    transaction = Transaction(bytes, network: network, account: account)
    digest = Hash.sha256(bytes).hex
    size = bytes.count
    var text: String?
    switch transaction {
    case .psbt(let payment): cautions = payment.cautions
    case .malformedPSBT(let reason):
      cautions = [
        Caution(.malformed, "This PSBT is broken, and nothing of it is shown: \(reason).")
      ]
    case .ethereum(let ethereum, let undecoded): (cautions, text) = (ethereum.cautions, undecoded)
    case .text(let whole, let ambiguity):
      text = whole
      cautions =
        ambiguity.map {
          [
            Caution(
              .ambiguous,
              "This JSON is not decoded, since not every program would read it as one transaction: \($0)."
            )
          ]
        } ?? []
    case .binary:
      cautions = [
        Caution(
          .notShown,
          "This is a summary: the content is binary and is not shown, but an approval covers all of it."
        )
      ]
    }

    quoted = text.map(QuotedText.init)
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
    let lines: [PreviewLine]
    switch transaction {
    case .psbt(let payment): lines = payment.lines
    case .ethereum(let ethereum, let undecoded):
      lines =
        ethereum.lines + (undecoded == nil ? [] : [PreviewLine("The file has other fields too:")])
    case .malformedPSBT, .text, .binary:
      lines = [PreviewLine("Transaction of \(counted(size, "byte")):")]
    }
    let limit = isTextCut ? Preview.textRowLimit : .max
    let ending =
      [PreviewLine(digest, label: "SHA-256: ")]
      + cautions.map { PreviewLine($0.message, label: "Warning: ") }
    return lines.flatMap { $0.rows(width: width) }
      + (quoted?.rows(width: width, limit: limit).prefix(limit) ?? [])
      + ending.flatMap { $0.rows(width: width) }
  }

  /// What stays in sight beside the PIN pad: the amount and the recipient, or else the digest.
  package var summary: [String] {
    switch transaction {
    case .psbt(let payment): payment.summary(digest: digest)
    case .ethereum(let ethereum, _): ethereum.summary(digest: digest)
    case .malformedPSBT, .text, .binary: ["SHA-256: " + digest]
    }
  }

  /// For the history, which has the digest beside it.
  package var oneLine: String {
    switch transaction {
    case .psbt, .ethereum: summary.filter { !$0.hasSuffix(digest) }.joined(separator: " ")
    case .text(let text, _):
      "text of \(counted(size, "byte")), starting: "
        + text.prefix(Preview.standardWidth).split(whereSeparator: \.isWhitespace).joined(
          separator: " ")
    case .malformedPSBT: "a broken PSBT of \(counted(size, "byte"))"
    case .binary: "\(counted(size, "byte")) of binary data"
    }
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
