import Coding
import Sodium

/// One entry of a `History`. It never holds a guess.
package struct Event {
  /// The raw values are stored.
  package enum Kind: UInt8, Sendable {
    case wrongPin, wrongSeed, blocked, wiped, reset, pinChanged, rotated, restored
    case released, confirmed, refused, secretStored, secretRemoved
    case signerSet, signerRemoved, payeeAdded, payeeRemoved, secretUndone, releasedToFinger

    /// False for what takes neither the PIN nor the phrase.
    var takesOwner: Bool {
      switch self {
      case .wrongPin, .wrongSeed, .blocked, .wiped, .refused, .releasedToFinger: false
      default: true
      }
    }

    package var isRelease: Bool { self == .released || self == .releasedToFinger }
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

    fileprivate init(stored: Slice<SecretBytes>) {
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

  /// Where its time is. The raw values are stored.
  private enum Dating: UInt8 {
    case unknown, inTheClear
    /// With the detail, so that a backup does not tell when the owner paid.
    case sealed
  }

  package let kind: Kind
  /// Seconds since 1970. Nil if it is sealed, and for a failure that was counted and not recorded.
  package let time: Int?
  private let dating: Dating
  /// The kind and the time as they are stored. The detail's seal covers them, so that it cannot be
  /// moved to another event.
  let heading: [UInt8]
  /// Nil if there is no detail. It stays in the file that it was read from, which may be large.
  private(set) var sealedDetail: Slice<SecretBytes>?

  package init(_ kind: Kind, at time: Int?) {
    self.init(kind, dating: time == nil ? .unknown : .inTheClear, time: time)
  }

  package init(_ kind: Kind, at time: Int, detail: Detail, walletKey: Key) {
    self.init(kind, at: time, detail: detail, under: Event.key(for: kind, from: walletKey))
  }

  /// A refusal may come before the PIN, when there is no wallet key.
  package init(refusal detail: Detail, at time: Int, keyBeforePin: Key) {
    self.init(.refused, at: time, detail: detail, under: keyBeforePin)
  }

  package init(release detail: Detail, at time: Int, by reach: FingerReach) {
    self.init(.releasedToFinger, at: time, detail: detail, under: reach.historyKey)
  }

  private init(_ kind: Kind, dating: Dating, time: Int?) {
    (self.kind, self.dating, self.time) = (kind, dating, time)
    let writer = Writer()
    writer.choice(kind)
    writer.choice(dating)
    if let time { writer.date(time) }
    heading = Array(writer.bytes)
  }

  private init(
    _ kind: Kind, at time: Int, detail: Detail, under key: Key,
    nonce: [UInt8] = Random.bytes(Key.nonceSize)
  ) {
    self.init(kind, dating: .sealed, time: nil)
    let plain = Writer { writer in
      writer.date(time)
      writer.fixed(detail.stored)
    }
    let sealed = key.derive("pinctl dated history").seal(
      plain.bytes, context: heading, nonce: nonce)
    sealedDetail = SecretBytes(sealed)[...]
  }

  init(from reader: inout Reader) throws {
    let start = reader
    (kind, dating) = (try reader.choice(), try reader.choice())
    time = dating == .inTheClear ? try reader.date() : nil
    heading = reader.bytes(since: start)
    let sealed = try reader.sized()
    sealedDetail = sealed.isEmpty ? nil : sealed
  }

  /// The same in every copy of the history. Events without a detail may share one.
  package var id: [UInt8] { sealedDetail.map { Array($0.prefix(Key.nonceSize)) } ?? heading }

  /// Nil if the event was altered, or is another wallet's.
  package func opened(_ walletKey: Key) -> (time: Int?, detail: Detail)? {
    guard let sealedDetail else { return (time, "") }
    let label = dating == .sealed ? "pinctl dated history" : "pinctl history"
    let key = Event.key(for: kind, from: walletKey).derive(label)
    guard let plain = key.open(Array(sealedDetail), context: heading) else { return nil }
    var reader = Reader(plain[...])
    let time = dating == .sealed ? try? reader.date() : time
    return (time, Detail(stored: reader.takeRest()))
  }

  /// Whether an earlier version wrote it, with its time beside its detail.
  var showsItsTime: Bool { dating == .inTheClear && sealedDetail != nil }

  /// It keeps its nonce, and so its `id`. That is safe, since the key that seals a time is another.
  func sealingItsTime(_ walletKey: Key) -> Event {
    guard showsItsTime, let time, let detail = opened(walletKey)?.detail else { return self }
    return Event(
      kind, at: time, detail: detail, under: Event.key(for: kind, from: walletKey), nonce: id)
  }

  /// One that does not open loses its detail.
  func resealed(under newKey: Key, insteadOf oldKey: Key) -> Event {
    guard sealedDetail != nil, let (time, detail) = opened(oldKey), let time else {
      return Event(kind, at: time)
    }
    return Event(kind, at: time, detail: detail, walletKey: newKey)
  }

  /// The same, apart from the file that it was read from.
  var detached: Event {
    var copy = self
    copy.sealedDetail = sealedDetail.map { SecretBytes($0)[...] }
    return copy
  }

  private static func key(for kind: Kind, from walletKey: Key) -> Key {
    switch kind {
    case .refused: walletKey.beforePin
    case .releasedToFinger: walletKey.forFingerUses
    default: walletKey
    }
  }
}
