/// A partially signed Bitcoin transaction of version 0 or 2, reduced to what a preview needs.
struct PSBT {
  static let magic: [UInt8] = Array("psbt".utf8) + [0xff]
  /// A locktime below this is a block's height, and from here on a time.
  static let firstTimeLocktime: Int = 500_000_000

  struct Output {
    let txOut: TxOut
    let keyPaths: [KeyPathClaim]
  }

  private(set) var inputs: [PSBTInput] = []
  private(set) var outputs: [Output] = []
  private(set) var locktime: Int = 0
  private(set) var enablesLocktime: Bool = false
  /// The hash of its unsigned transaction, which only version 0 holds whole.
  private(set) var unsignedID: Bytes?

  init(_ bytes: [UInt8]) throws {
    typealias Field = PSBTField.Global
    guard bytes.starts(with: PSBT.magic) else { throw Malformed("its first bytes are wrong") }
    var cursor = ByteCursor(bytes.dropFirst(PSBT.magic.count))
    var fields = Budget(Limit.psbtFields, "fields")
    let global = try PSBTMap(from: &cursor, shapes: Field.shapes, fields: &fields)

    // Version 0 holds a whole unsigned transaction. Version 2 spreads it over the maps.
    var unsigned: RawTransaction?
    switch (try global.number(Field.version) ?? 0, global.value(Field.unsignedTransaction)) {
    case (0, let transaction?) where !global.hasVersion2Field:
      unsigned = try RawTransaction(transaction, mayHaveWitnesses: false)
    case (2, nil): _ = try global.required(Field.transactionVersion)
    default: throw Malformed("its fields are not those of version 0 or of version 2")
    }
    guard unsigned?.hasSignatureScripts != true else {
      throw Malformed("its unsigned transaction has signatures")
    }
    func count(_ type: Int, _ known: Int?) throws -> Int {
      if let known { return known }
      return try ByteCursor.whole(try global.required(type)) { cursor in
        try cursor.count()
      }
    }
    func nextMap(_ shapes: [Int: PSBTMap.Shape]) throws -> PSBTMap {
      let map = try PSBTMap(from: &cursor, shapes: shapes, fields: &fields)
      guard unsigned == nil || !map.hasVersion2Field else {
        throw Malformed("it is of version 0, and has a field of version 2")
      }
      return map
    }

    // A count that is only claimed is no reason to refuse: such a file is broken.
    for index in 0..<(try count(Field.inputCount, unsigned?.inputs.count)) {
      try refuse(index + 1, past: Limit.psbtInputs, "inputs")
      inputs.append(
        try PSBTInput(try nextMap(PSBTField.Input.shapes), spending: unsigned?.inputs[index]))
    }
    var scriptBytes = Budget(Limit.outputScriptBytes, "bytes of output scripts")
    for index in 0..<(try count(Field.outputCount, unsigned?.outputs.count)) {
      try refuse(index + 1, past: Limit.psbtOutputs, "outputs")
      outputs.append(
        try PSBT.output(try nextMap(PSBTField.Output.shapes), known: unsigned?.outputs[index]))
      try scriptBytes.spend(outputs[index].txOut.script.count)
    }
    guard cursor.rest.isEmpty else { throw Malformed("it has bytes after its end") }
    enablesLocktime = unsigned?.enablesLocktime ?? inputs.contains(where: \.enablesLocktime)
    if let unsigned {
      (locktime, unsignedID) = (unsigned.locktime, unsigned.txid)
    } else {
      let fallback = try global.number(Field.fallbackLocktime) ?? 0
      locktime = try requiredLocktime() ?? fallback
    }
  }

  private static func output(_ map: PSBTMap, known: TxOut?) throws -> Output {
    typealias Field = PSBTField.Output
    let keyPaths = try KeyPathClaim.all(
      in: map, plain: Field.derivation, taproot: Field.taprootDerivation)
    if let known { return Output(txOut: known, keyPaths: keyPaths) }
    var amount = ByteCursor(try map.required(Field.amount))
    let txOut = TxOut(amount: try amount.amount(), script: try map.required(Field.script))
    return Output(txOut: txOut, keyPaths: keyPaths)
  }

  /// By BIP 370: the latest of the kind that every input with a demand accepts, and a height if both do.
  private func requiredLocktime() throws -> Int? {
    let demanding = inputs.filter { $0.requiredHeight != nil || $0.requiredTime != nil }
    for demands in [demanding.compactMap(\.requiredHeight), demanding.compactMap(\.requiredTime)]
    where demands.count == demanding.count {
      return demands.max()
    }
    throw Malformed("its inputs need locktimes of different kinds")
  }
}

/// The file's word on which key of which wallet an input or output belongs to. It is only a hint.
struct KeyPathClaim {
  let masterFingerprint: Bytes
  /// The last two steps of its path, which name a chain of addresses and an index in that.
  let ending: [UInt32]

  static func all(in map: PSBTMap, plain: Int, taproot: Int) throws -> [KeyPathClaim] {
    var claims: [KeyPathClaim] = []
    for entry in map.all(plain) + map.all(taproot) {
      var cursor = ByteCursor(entry.value)
      if entry.type == taproot {
        // The hashes of the leaves that use the key come first.
        for _ in 0..<(try cursor.count()) { _ = try cursor.take(32) }
      }
      let fingerprint = try cursor.take(4)
      guard cursor.rest.count.isMultiple(of: 4) else { throw Malformed("a key's path is cut off") }
      var (last, ending): (ByteCursor, [UInt32]) = (ByteCursor(cursor.rest.suffix(8)), [])
      while !last.rest.isEmpty { ending.append(UInt32(try last.number(size: 4))) }
      claims.append(KeyPathClaim(masterFingerprint: fingerprint, ending: ending))
    }
    return claims
  }
}
