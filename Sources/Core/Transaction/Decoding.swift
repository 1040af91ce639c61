import JSONOutput
import PlainText
import Sodium

/// All that a decoder makes of a file. `Preview` lays it out, and knows no kinds.
struct Decoded {
  /// The `kind` of the JSON output.
  let kind: String
  /// The `--expect` that it meets. Nil if it is broken, or holds more than it seems to.
  var meets: Expectation?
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
  /// The data of a call, for `--full`.
  var callData: [UInt8] = []
  /// That of each call which is not decoded, for whoever types the PIN.
  var undecodedData: [[UInt8]] = []
  /// The file as one argument of a command. Nil if it has no such form.
  var argument: (() -> String)?
  /// It takes time, and only an approval needs it.
  var outflow: () -> Outflow = { .unknown }
  /// Nil unless it is Ethereum's.
  var signable: (() throws -> Signable)?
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
    understood file: TransactionFile, as kind: Expectation, lines: [PreviewLine], summary: [String],
    cautions: [Caution], fields: [String: JSON]
  ) {
    self.init(
      // In JSON a message is of the kind text, as docs/pinctl.schema.json has it.
      kind: (kind == .typedData ? .text : kind).rawValue, meets: kind, lines: lines,
      summary: summary,
      historyLine: summary.filter { !$0.hasSuffix(file.digest) }.joined(separator: " "),
      cautions: cautions, fields: fields)
  }
}

/// A file that is up for approval. Decoding it is pure: there is no key, no network and no state.
package struct TransactionFile {
  /// Each returns nil for a file that is not of its kind, and the first that knows the file wins. A
  /// new kind is one more entry here.
  private static let decoders: [@Sendable (TransactionFile) throws -> Decoded?] = [
    decodePSBT, decodeEthereumRLP, decodeJSON, decodeText,
  ]

  package static let sizeLimit: Int = 16 << 20

  package let bytes: [UInt8]
  package let digest: String
  /// Nil if the file is binary.
  let text: String?
  let armour: Armour?
  let facts: OwnerFacts

  package init(_ bytes: [UInt8], knowing facts: OwnerFacts = OwnerFacts()) {
    self.bytes = bytes
    self.facts = facts
    digest = Hash.sha256(bytes).hex
    text = String(textIn: bytes)
    armour = text.map(Armour.init)
  }

  var sizeText: String { counted(bytes.count, "byte") }

  /// It throws nothing but `PastLimit`.
  func decode() throws -> Decoded {
    for decoder in TransactionFile.decoders {
      if let decoded = try decoder(self) { return decoded }
    }
    let isUTF16 = bytes.starts(with: [0xff, 0xfe]) || bytes.starts(with: [0xfe, 0xff])
    let caution = Caution(
      .notShown,
      "This is a summary: the content is binary and is not shown, but an approval covers all of it."
        + (isUTF16 ? " It looks like UTF-16: save it as UTF-8." : "")
    )
    return Decoded(
      unread: self, kind: "binary", historyLine: "\(sizeText) of binary data", cautions: [caution])
  }
}

extension String {
  /// Nil unless the bytes are UTF-8 without a NUL.
  package init?(textIn bytes: [UInt8]) {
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
package struct Ambiguous: Error {
  package let reason: String

  init(_ reason: String) { self.reason = reason }
}
