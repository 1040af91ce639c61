import Coding
import Sodium

/// One entry of a `History`. It never holds a guess.
package struct Event {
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
  /// Empty if there is no detail.
  private var sealedDetail: [UInt8] = []

  init(_ kind: Kind, at time: Int?) {
    self.kind = kind
    self.time = time
  }

  init(_ kind: Kind, at time: Int?, detail: String, walletKey: Key) {
    self.init(kind, at: time)
    guard !detail.isEmpty else { return }
    let plain = SecretBytes(detail.utf8.prefix(Event.detailLimit))
    sealedDetail = Event.key(from: walletKey).seal(plain, context: heading)
  }

  init(from reader: inout Reader) throws {
    kind = try reader.choice()
    time = try reader.flag() ? try reader.date() : nil
    sealedDetail = Array(try reader.sized())
  }

  func write(to writer: Writer) {
    writeHeading(to: writer)
    writer.sized(sealedDetail)
  }

  /// Nil if the event was altered, or is another wallet's.
  func detail(_ walletKey: Key) -> String? {
    guard !sealedDetail.isEmpty else { return "" }
    return Event.key(from: walletKey).open(sealedDetail, context: heading)
      .map { String(decoding: $0, as: UTF8.self) }
  }

  /// The seal covers it, so that a detail cannot be moved to another kind or time.
  private var heading: [UInt8] { Array(Writer(writeHeading).bytes) }

  private func writeHeading(to writer: Writer) {
    writer.choice(kind)
    writer.flag(time != nil)
    if let time { writer.date(time) }
  }

  private static func key(from walletKey: Key) -> Key { walletKey.derive("pinctl history") }
}
