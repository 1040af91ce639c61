/// Time and memory grow with these counts, and a small file can claim a large one. Each is above what a
/// real transaction has. The error names the one that a file is past.
enum Limit {
  static let psbtInputs: Int = 25_000
  static let psbtOutputs: Int = 25_000
  /// A block has room for about 111,000.
  static let parentParts: Int = 120_000
  static let psbtFields: Int = 400_000
  static let outputScriptBytes: Int = 1 << 20
  static let keyDerivations: Int = 20_000
  static let descriptors: Int = 100
  /// As much as one argument of a command holds, which is how Electrum takes it.
  static let base43Characters: Int = 128 << 10
  static let callDataBytes: Int = 2 << 20
  static let authorizations: Int = 10_000
  /// In all of a file's batches. A block has gas for about 2,000 transfers.
  static let calls: Int = 2_500
  /// A Safe that owns a Safe, each with a batch, makes four.
  static let callDepth: Int = 6
  /// Of all of a file's calls, or of a message. Each takes a row.
  static let values: Int = 25_000
  /// Seaport's bulk orders have 24 lists in one another.
  static let typeDepth: Int = 32
  static let nameBytes: Int = 100
  static let messageTypes: Int = 100
  static let messageTypeFields: Int = 2_000
  static let signatureBytes: Int = 4 << 10
  static let functions: Int = 20_000
  static let jsonDepth: Int = 64
  static let jsonValues: Int = 250_000
  /// Of a text that is only inspected. The outputs of a payment are never cut.
  static let briefTextRows: Int = 40
  /// A longer text is neither searched for transactions nor shown whole.
  static let textBytes: Int = 4 << 20
  static let wholeTextRows: Int = 50_000
}

/// A transaction that is refused unread.
package struct PastLimit: Error, Equatable {
  /// As in "more than 25000 outputs".
  package let excess: String

  init(_ limit: Int, _ things: String) { excess = "more than \(limit) \(things)" }
}

/// What is left of a limit that many parts of a file share.
struct Budget {
  private let excess: PastLimit
  private var left: Int

  init(_ limit: Int, _ things: String) { (excess, left) = (PastLimit(limit, things), limit) }

  mutating func spend(_ count: Int = 1) throws(PastLimit) {
    guard count <= left else { throw excess }
    left -= count
  }
}

func refuse(_ count: Int, past limit: Int, _ things: String) throws(PastLimit) {
  guard count <= limit else { throw PastLimit(limit, things) }
}
