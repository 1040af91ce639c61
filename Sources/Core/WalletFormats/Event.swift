import Coding
import Sodium

/// One entry of a `History`. It never holds a guess.
package struct Event: Hashable {
  /// The raw values are stored.
  package enum Kind: UInt8, Sendable {
    case wrongPin, wrongSeed, blocked, wiped, reset, pinChanged, rotated, restored
    case released, confirmed
  }

  /// In bytes. A longer detail is cut.
  private static let detailLimit: Int = 512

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

  package init(_ kind: Kind, at time: Int?, detail: String, walletKey: Key) {
    self.init(kind, at: time)
    guard !detail.isEmpty else { return }
    let plain = SecretBytes(detail.utf8.prefix(Event.detailLimit))
    sealedDetail = Event.key(from: walletKey).seal(plain, context: heading)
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
  package func detail(_ walletKey: Key) -> String? {
    guard !sealedDetail.isEmpty else { return "" }
    return Event.key(from: walletKey).open(sealedDetail, context: heading)
      .map { String(decoding: $0, as: UTF8.self) }
  }

  private static func key(from walletKey: Key) -> Key { walletKey.derive("pinctl history") }
}
