/// An amount, and the script that can spend it.
struct TxOut: Equatable {
  let amount: Int
  let script: Bytes

  static func read(from cursor: inout ByteCursor) throws -> TxOut {
    TxOut(amount: try cursor.amount(), script: try cursor.sized())
  }
}

/// The output of an earlier transaction that an input spends.
struct Outpoint: Hashable {
  let txid: Bytes
  let index: Int
}

/// A Bitcoin transaction as the network serializes it.
struct RawTransaction {
  static let finalSequence: Int = 0xffff_ffff

  private(set) var inputs: [Outpoint] = []
  private(set) var outputs: [TxOut] = []
  /// A locktime counts only if some input's sequence number is not the highest.
  private(set) var enablesLocktime: Bool = false
  private(set) var hasSignatureScripts: Bool = false
  let hasWitnesses: Bool
  let locktime: Int
  /// The version, the inputs and outputs, and the locktime: all but the witnesses.
  private let identifyingParts: [Bytes]

  var txid: Bytes { Hash.doubleSHA256(Array(identifyingParts.joined()))[...] }

  /// A PSBT's own transaction never has witnesses, so there a zero after the version means no inputs.
  init(_ bytes: Bytes, mayHaveWitnesses: Bool) throws {
    var cursor = ByteCursor(bytes)
    let version = try cursor.take(4)
    hasWitnesses = mayHaveWitnesses && cursor.rest.starts(with: [0, 1])
    if hasWitnesses { _ = try cursor.take(2) }

    let bodyStart = cursor.rest.startIndex
    for index in 0..<(try cursor.count()) {
      try refuse(index + 1, past: Limit.parentParts, "inputs in one transaction")
      inputs.append(Outpoint(txid: try cursor.take(32), index: try cursor.number(size: 4)))
      if try !cursor.sized().isEmpty { hasSignatureScripts = true }
      if try cursor.number(size: 4) != RawTransaction.finalSequence { enablesLocktime = true }
    }
    for index in 0..<(try cursor.count()) {
      try refuse(index + 1, past: Limit.parentParts, "outputs in one transaction")
      outputs.append(try TxOut.read(from: &cursor))
    }
    let body = bytes[bodyStart..<cursor.rest.startIndex]

    for _ in inputs where hasWitnesses { try RawTransaction.skipWitness(in: &cursor) }
    identifyingParts = [version, body, cursor.rest]
    locktime = try cursor.number(size: 4)
    guard cursor.rest.isEmpty else { throw Malformed("a transaction has bytes after its end") }
  }

  static func skipWitness(in cursor: inout ByteCursor) throws {
    for _ in 0..<(try cursor.count()) { _ = try cursor.sized() }
  }
}
