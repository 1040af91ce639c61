/// One input of a PSBT, whose fields agree with each other.
struct PSBTInput {
  private typealias Field = PSBTField.Input

  /// The output that it spends. Nil if the file does not say.
  private(set) var spent: TxOut?
  /// Whether `spent` comes from a transaction that hashes to the txid which gets signed.
  let isProven: Bool
  let sighash: Int?
  let keyPaths: [KeyPathClaim]
  let requiredTime: Int?
  let requiredHeight: Int?

  /// `known` is nil in version 2, where the map itself names what it spends.
  init(_ map: PSBTMap, spending known: Outpoint?) throws(Malformed) {
    sighash = try map.number(Field.sighash)
    keyPaths = try KeyPathClaim.all(
      in: map, plain: Field.derivation, taproot: Field.taprootDerivation)
    requiredTime = try map.number(Field.requiredTime)
    requiredHeight = try map.number(Field.requiredHeight)
    guard requiredTime ?? .max >= PSBT.firstTimeLocktime,
      (1..<PSBT.firstTimeLocktime).contains(requiredHeight ?? 1)
    else { throw Malformed("an input's locktime is out of range") }
    if let witness = map.value(Field.finalWitness) {
      try ByteCursor.whole(witness, RawTransaction.skipWitness)
    }

    let proven = try PSBTInput.provenOutput(
      in: map, at: try PSBTInput.outpoint(in: map, known: known))
    (spent, isProven) = (proven, proven != nil)
    if let value = map.value(Field.witnessUTXO) {
      let claimed = try ByteCursor.whole(value, TxOut.read)
      guard claimed == proven ?? claimed else { throw Malformed("an input's two UTXOs differ") }
      spent = claimed
    }
    if let spent { try checkScripts(in: map, against: spent.script) }
  }

  private static func outpoint(in map: PSBTMap, known: Outpoint?) throws(Malformed) -> Outpoint {
    if let known { return known }
    var index = ByteCursor(try map.required(Field.outputIndex))
    return Outpoint(txid: try map.required(Field.previousTxid), index: try index.number(size: 4))
  }

  private static func provenOutput(in map: PSBTMap, at outpoint: Outpoint) throws(Malformed)
    -> TxOut?
  {
    guard let bytes = map.value(Field.previousTransaction) else { return nil }
    let previous = try RawTransaction(bytes, mayHaveWitnesses: true)
    guard previous.txid == outpoint.txid, outpoint.index < previous.outputs.count else {
      throw Malformed("an input comes with a transaction that it does not spend")
    }
    return previous.outputs[outpoint.index]
  }

  /// The checks that BIP 174 asks of a signer.
  private func checkScripts(in map: PSBTMap, against outer: Bytes) throws(Malformed) {
    var script = Script(outer)
    if let redeem = map.value(Field.redeemScript) {
      guard script == .scriptHash(Hash.hash160(redeem)[...]) else {
        throw Malformed("an input's redeem script is not its UTXO's")
      }
      script = Script(redeem)
    } else if case .scriptHash = script {
      // What it wraps is not given, so nothing more can be checked.
      return
    }
    if let witness = map.value(Field.witnessScript),
      script != .witness(version: 0, program: Hash.sha256(witness)[...])
    {
      throw Malformed("an input's witness script is not its UTXO's")
    }
    if case .witness = script { return }
    guard isProven else { throw Malformed("an input that is not SegWit has only a witness UTXO") }
  }
}
