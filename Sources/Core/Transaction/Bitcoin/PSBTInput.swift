/// One input of a PSBT, whose fields agree with each other.
struct PSBTInput {
  private typealias Field = PSBTField.Input

  let outpoint: Outpoint
  /// The output that it spends. Nil if the file does not say.
  private(set) var spent: TxOut?
  /// Whether `spent` comes from a transaction that hashes to the txid which gets signed.
  let isProven: Bool
  let sighash: Int?
  let keyPaths: [KeyPathClaim]
  let requiredTime: Int?
  let requiredHeight: Int?
  /// In version 2.
  let enablesLocktime: Bool
  /// Nil once it is finalized.
  let signatureCount: Int?
  /// Nil if the file does not show it.
  private(set) var type: ScriptType?
  /// The script that a hash stands for, if the file has it.
  private(set) var innerScript: Bytes?

  /// By the scripts that the spent output commits to. Nil if they are not given, or are no multisig.
  var quorum: Quorum? { type?.isSingleKey == true ? .singleKey : innerScript.flatMap(Quorum.init) }

  /// What it will weigh once it is signed, in quarters of a vbyte. A script that is not understood is
  /// taken to need one signature.
  var estimatedWeight: Int {
    let (signature, key) = (73, 34)
    let unlocking = innerScript.map { 3 + $0.count + signature * (quorum?.needed ?? 1) }
    let (script, witness): (Int, Int) =
      switch type {
      case .keyHash: (signature + key, 0)
      case .wrappedWitnessKeyHash: (23, 1 + signature + key)
      case .witnessKeyHash, nil: (0, 1 + signature + key)
      case .taproot: (0, 66)
      case .scriptHash: ((unlocking ?? 0) + 2, 0)
      case .wrappedWitnessScriptHash: (35, unlocking ?? signature + key)
      case .witnessScriptHash: (0, unlocking ?? signature + key)
      }
    // The outpoint, the sequence number and a length take 41 bytes.
    return 4 * (41 + script) + witness
  }

  /// `known` is nil in version 2, where the map itself names what it spends.
  init(_ map: PSBTMap, spending known: Outpoint?) throws {
    sighash = try map.number(Field.sighash)
    keyPaths = try KeyPathClaim.all(
      in: map, plain: Field.derivation, taproot: Field.taprootDerivation)
    requiredTime = try map.number(Field.requiredTime)
    requiredHeight = try map.number(Field.requiredHeight)
    enablesLocktime =
      try map.number(Field.sequence) ?? RawTransaction.finalSequence != RawTransaction.finalSequence
    let isFinal = map.value(Field.finalScript) != nil || map.value(Field.finalWitness) != nil
    let signatures = [
      Field.partialSignature, Field.taprootKeySignature, Field.taprootScriptSignature,
    ]
    signatureCount = isFinal ? nil : signatures.flatMap(map.all).count
    guard requiredTime ?? .max >= PSBT.firstTimeLocktime,
      (1..<PSBT.firstTimeLocktime).contains(requiredHeight ?? 1)
    else { throw Malformed("an input's locktime is out of range") }
    if let witness = map.value(Field.finalWitness) {
      try ByteCursor.whole(witness, RawTransaction.skipWitness)
    }

    outpoint = try PSBTInput.outpoint(in: map, known: known)
    let proven = try PSBTInput.provenOutput(in: map, at: outpoint)
    (spent, isProven) = (proven, proven != nil)
    if let value = map.value(Field.witnessUTXO) {
      let claimed = try ByteCursor.whole(value, TxOut.read)
      guard claimed == proven ?? claimed else { throw Malformed("an input's two UTXOs differ") }
      spent = claimed
    }
    if let spent { try checkScripts(in: map, against: spent.script) }
  }

  private static func outpoint(in map: PSBTMap, known: Outpoint?) throws -> Outpoint {
    if let known { return known }
    var index = ByteCursor(try map.required(Field.outputIndex))
    return Outpoint(txid: try map.required(Field.previousTxid), index: try index.number(size: 4))
  }

  private static func provenOutput(in map: PSBTMap, at outpoint: Outpoint) throws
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
  private mutating func checkScripts(in map: PSBTMap, against outer: Bytes) throws {
    var script = Script(outer)
    if let redeem = map.value(Field.redeemScript) {
      guard script == .scriptHash(Hash.hash160(redeem)[...]) else {
        throw Malformed("an input's redeem script is not its UTXO's")
      }
      script = Script(redeem)
      type =
        switch script.possibleTypes {
        case [.witnessKeyHash]: .wrappedWitnessKeyHash
        case [.witnessScriptHash]: .wrappedWitnessScriptHash
        default: .scriptHash
        }
      if type == .scriptHash { innerScript = redeem }
    } else if case .scriptHash = script {
      // What it wraps is not given, so nothing more can be checked.
      return
    } else {
      type = script.possibleTypes.first
    }
    if let witness = map.value(Field.witnessScript) {
      guard script == .witness(version: 0, program: Hash.sha256(witness)[...]) else {
        throw Malformed("an input's witness script is not its UTXO's")
      }
      innerScript = witness
    }
    if case .witness = script { return }
    guard isProven else { throw Malformed("an input that is not SegWit has only a witness UTXO") }
  }
}
