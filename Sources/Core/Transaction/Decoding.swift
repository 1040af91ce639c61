import JSONOutput
import PlainText
import Sodium

/// All that a decoder makes of a file. `Preview` lays it out, and knows no kinds.
struct Decoded {
  /// The `kind` of the JSON output.
  let kind: String
  let lines: [PreviewLine]
  /// What stays in sight beside the PIN pad.
  let summary: [String]
  /// For the history, which has the digest beside it.
  let historyLine: String
  var cautions: [Caution] = []
  /// The rest of `transaction` in the JSON output. Amounts are decimal strings, since JSON's numbers
  /// lose digits in many readers.
  var fields: [String: JSON] = [:]
  /// The file's own text, if that is shown below the lines.
  var quotedText: String?
}

extension Decoded {
  /// For a file of which only the size and the digest can be told.
  init(unread file: TransactionFile, kind: String, historyLine: String, cautions: [Caution]) {
    self.init(
      kind: kind, lines: [PreviewLine("Transaction of \(file.sizeText):")],
      summary: ["SHA-256: " + file.digest], historyLine: historyLine, cautions: cautions)
  }

  /// For a file whose summary says what it does.
  init(
    understood file: TransactionFile, kind: String, lines: [PreviewLine], summary: [String],
    cautions: [Caution], fields: [String: JSON]
  ) {
    self.init(
      kind: kind, lines: lines, summary: summary,
      historyLine: summary.filter { !$0.hasSuffix(file.digest) }.joined(separator: " "),
      cautions: cautions, fields: fields)
  }
}

/// A file that is up for approval. Decoding it is pure: there is no key, no network and no state.
package struct TransactionFile {
  /// Each returns nil for a file that is not of its kind, and the first that knows the file wins. A
  /// new kind is one more entry here.
  private static let decoders: [@Sendable (TransactionFile) -> Decoded?] = [
    decodePSBT, decodeEthereumRLP, decodeEthereumJSON, decodeText,
  ]

  package let bytes: [UInt8]
  let digest: String
  /// Nil if the file is binary.
  let text: String?
  let armour: Armour?
  let network: Network
  let account: Account?

  /// `network` and `account` matter only to a PSBT, which names no network and cannot prove its change.
  package init(_ bytes: [UInt8], network: Network = .mainnet, account: Account? = nil) {
    self.bytes = bytes
    self.network = network
    self.account = account
    digest = Hash.sha256(bytes).hex
    text = String(textIn: bytes)
    armour = text.map(Armour.init)
  }

  /// The file as one argument of a command: its text, or base64 for a binary PSBT.
  package var argumentText: String? { bytes.starts(with: PSBT.magic) ? bytes.base64 : text }

  var sizeText: String { counted(bytes.count, "byte") }

  func decode() -> Decoded {
    for decoder in TransactionFile.decoders {
      if let decoded = decoder(self) { return decoded }
    }
    let caution = Caution(
      .notShown,
      "This is a summary: the content is binary and is not shown, but an approval covers all of it."
    )
    return Decoded(
      unread: self, kind: "binary", historyLine: "\(sizeText) of binary data", cautions: [caution])
  }
}

extension String {
  /// Nil unless the bytes are UTF-8 without a NUL.
  init?(textIn bytes: [UInt8]) {
    guard !bytes.contains(0) else { return nil }
    self.init(validating: bytes, as: UTF8.self)
  }
}

/// A reason never quotes the file, so it is safe to print.
struct Malformed: Error {
  let reason: String

  init(_ reason: String) { self.reason = reason }
}

/// The same for JSON that two readers could take differently.
struct Ambiguous: Error {
  let reason: String

  init(_ reason: String) { self.reason = reason }
}
