import Coding
import Sodium

/// One entry of a `History`. It never holds a guess.
package struct Event: Hashable {
  /// The raw values are stored.
  package enum Kind: UInt8, Sendable {
    case wrongPin, wrongSeed, blocked, wiped, reset, pinChanged, rotated, restored
    case released, confirmed, refused, secretStored, secretRemoved
    case signerSet, signerRemoved, payeeAdded, payeeRemoved

    /// False for what anyone can bring about, with neither the PIN nor the phrase.
    var takesOwner: Bool { ![.wrongPin, .wrongSeed, .blocked, .wiped, .refused].contains(self) }
  }

  /// What is sealed of an event.
  package struct Detail: Equatable, ExpressibleByStringInterpolation {
    /// In bytes. A longer text is cut.
    private static let textLimit: Int = 512
    /// No UTF-8 has this byte.
    private static let separator: UInt8 = 0xff

    package let text: String
    /// Of an approval, a JSON object with its recipients and amounts. Otherwise empty.
    package let fields: String

    package init(_ text: String, fields: String = "") {
      self.text = text
      self.fields = fields
    }

    package init(stringLiteral text: String) { self.init(text) }

    fileprivate init(stored: SecretBytes) {
      let text = stored.prefix { $0 != Detail.separator }
      self.init(
        String(decoding: text, as: UTF8.self),
        fields: String(decoding: stored.dropFirst(text.count + 1), as: UTF8.self))
    }

    fileprivate var stored: SecretBytes {
      let bytes = SecretBytes(text.utf8.prefix(Detail.textLimit))
      if !fields.isEmpty { bytes.append(contentsOf: [Detail.separator] + fields.utf8) }
      return bytes
    }
  }

  package let kind: Kind
  /// Seconds since 1970. Nil for a failure that was counted and not recorded.
  package let time: Int?
  /// The kind and the time as they are stored. The detail's seal covers them, so that it cannot be
  /// moved to another event.
  private let heading: [UInt8]
  /// Empty if there is no detail.
  private var sealedDetail: [UInt8] = []

  package init(_ kind: Kind, at time: Int?) {
    self.kind = kind
    self.time = time
    let writer = Writer()
    writer.choice(kind)
    writer.flag(time != nil)
    if let time { writer.date(time) }
    heading = Array(writer.bytes)
  }

  package init(_ kind: Kind, at time: Int?, detail: Detail, walletKey: Key) {
    self.init(kind, at: time)
    seal(detail, under: kind == .refused ? walletKey.beforePin : walletKey)
  }

  /// A refusal may come before the PIN, when there is no wallet key.
  package init(refusal detail: Detail, at time: Int, keyBeforePin: Key) {
    self.init(.refused, at: time)
    seal(detail, under: keyBeforePin)
  }

  init(from reader: inout Reader) throws {
    let start = reader
    kind = try reader.choice()
    time = try reader.flag() ? try reader.date() : nil
    heading = reader.bytes(since: start)
    sealedDetail = Array(try reader.sized())
  }

  func write(to writer: Writer) {
    writer.fixed(heading)
    writer.sized(sealedDetail)
  }

  /// Nil if the event was altered, or is another wallet's.
  package func detail(_ walletKey: Key) -> Detail? {
    guard !sealedDetail.isEmpty else { return "" }
    return (kind == .refused ? walletKey.beforePin : walletKey).derive("pinctl history")
      .open(sealedDetail, context: heading).map(Detail.init(stored:))
  }

  private mutating func seal(_ detail: Detail, under key: Key) {
    guard detail != "" else { return }
    sealedDetail = key.derive("pinctl history").seal(detail.stored, context: heading)
  }
}
