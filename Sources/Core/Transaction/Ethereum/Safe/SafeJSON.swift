import JSONOutput
import Sodium

/// A Safe's transaction as one flat object, as Safe's service and SDK write it.
struct SafeJSON {
  private static let marks: Set<String> = ["safetxgas", "basegas", "datagas", "refundreceiver"]
  private static let hashNames: [String] = ["safeTxHash", "contractTransactionHash"]
  private static let names: [String] =
    hashNames + [
      "safe", "chainId", "to", "value", "data", "operation", "safeTxGas", "baseGas", "dataGas",
      "gasPrice", "gasToken", "refundReceiver", "nonce",
    ]
  /// With one of these, another signer would take it for an ordinary transaction, and sign more.
  private static let foreignNames: [String] = ["gas", "gasLimit", "input", "authorizationList"]

  private let safe: EthereumAddress?
  private let nonce: BigNumber?
  /// Those of a `SafeTx` message.
  private let values: NamedValues
  private var chainID: BigNumber?
  private var hashes: MessageHashes?
  /// Whether the file has a hash that its fields do not give. A signer may sign that instead.
  private var hasFalseHash: Bool = false
  /// What a signer would pay that took it for an ordinary transaction.
  private let ordinaryFee: GasFee
  private let hasOtherFields: Bool
  private let hasRoundedNumber: Bool

  /// Nil if the object is something else.
  init?(_ object: JSONObject) throws {
    let fields = JSONFields(object)
    guard SafeJSON.isSafe(fields.values) else { return nil }
    hasOtherFields = try !fields.others(than: SafeJSON.names).isEmpty
    if let name = SafeJSON.foreignNames.first(where: fields.has) {
      throw Ambiguous("it has a Safe's fields beside an ordinary transaction's '\(name)'")
    }
    guard let to = try fields.address("to") else { throw Ambiguous("'to' is not an address") }
    func number(_ name: String) throws -> (String, ABIValue) {
      (name, .number(try fields.number(name) ?? BigNumber(0)))
    }
    func address(_ name: String) throws -> (String, ABIValue) {
      (name, .address(try fields.address(name) ?? .zero))
    }
    guard try fields.number("operation") ?? BigNumber(0) <= BigNumber(1) else {
      throw Ambiguous("'operation' is neither 0 nor 1")
    }
    ordinaryFee = GasFee(
      price: try fields.number("maxFeePerGas"), tip: try fields.number("maxPriorityFeePerGas"))
    _ = try fields.agreed("baseGas", "dataGas", by: fields.number)
    values = NamedValues(
      all: try [
        ("to", .address(to)), number("value"), ("data", .bytes(fields.bytes("data") ?? [])),
        number("operation"), number("safeTxGas"),
        number(fields.has("dataGas") ? "dataGas" : "baseGas"), number("gasPrice"),
        address("gasToken"), address("refundReceiver"), number("nonce"),
      ])
    // A signer that overlooks `operation` would send what a delegatecall does not. Any other one has a
    // warning of its own.
    let call = SafeTransaction(values).call
    if call.isDelegated, !call.value.isZero, SafeLibrary(at: to)?.runsBatches == true {
      throw Ambiguous("it is a batch with a value of its own")
    }
    (safe, nonce) = (try fields.address("safe"), try fields.number("nonce"))
    chainID = try fields.number("chainId")
    hasRoundedNumber = SafeJSON.names.contains {
      object[JSONKey($0)]?.isRoundedByJavaScript == true
    }
    findHashes(
      stated: try fields.agreed(SafeJSON.hashNames[0], SafeJSON.hashNames[1], by: fields.bytes))
  }

  func decoded(from file: TransactionFile) throws -> Decoded {
    let transaction = SafeTransaction(values)
    try refuse(transaction.call.data.count, past: Limit.callDataBytes, "bytes of data")
    var reading = Reading(on: Chain(id: chainID), knowing: file.facts)
    reading.add(PreviewLine("A Safe's transaction"))
    reading.row("Chain:", reading.chain.text ?? "not given")
    reading.row("Safe:", safe?.text ?? "not given")
    reading.row("Nonce:", nonce?.decimal ?? "not given")
    if safe == nil || (ordinaryFee.price ?? ordinaryFee.tip) != nil { reading.fee = ordinaryFee }
    reading.hasNonce = nonce != nil
    let call = try reading.read(transaction, of: safe)
    if hasOtherFields { reading.add(.otherFieldsAreNotSigned) }
    for line in hashes?.lines ?? [] { reading.add(line) }
    if reading.chain.id == nil {
      reading.caution(.noChainID, "It names no chain, so the signer chooses one.")
    }
    reading.warnIfHigh(ordinaryFee)
    if hasFalseHash {
      reading.caution(
        .ambiguous,
        "Its fields do not give its safeTxHash, which a signer may sign instead. Check its chainId."
      )
    }
    reading.noteDifferences(hasRoundedNumber ? [JSONValue.roundingDifference] : [])

    let plain = EthereumTransaction(
      chainID: chainID, nonce: nonce, to: transaction.call.to, value: transaction.call.value,
      data: transaction.call.data)
    var fields = plain.fields(reading, call: call)
    fields["typed_data"] = hashes?.json(primaryType: "SafeTx") ?? .text(nil)
    var decoded = Decoded(reading, of: file, as: .ethereum, fields: fields, data: plain.data)
    if hasFalseHash { decoded.meets = nil }
    decoded.signable = {
      throw Unsignable("it is a Safe's flat JSON, and only the Safe's EIP-712 message is signed")
    }
    return decoded
  }

  /// The file names neither the Safe's version nor, as a rule, its chain. Its own hash tells both.
  private mutating func findHashes(stated: [UInt8]?) {
    hasFalseHash = stated != nil
    guard let safe, nonce != nil else { return }
    guard let stated else {
      hashes = chainID.map { hashes(of: safe, on: $0) }
      return
    }
    // Up to version 1.2.0 the chain is not signed.
    let candidates: [BigNumber?] = (chainID.map { [$0] } ?? Chain.knownIDs) + [nil]
    for candidate in candidates where hashes(of: safe, on: candidate).signing == stated {
      (hashes, hasFalseHash) = (hashes(of: safe, on: candidate), false)
      chainID = chainID ?? candidate
    }
  }

  private func hashes(of safe: EthereumAddress, on chainID: BigNumber?) -> MessageHashes {
    let hash = { (type: String, words: [[UInt8]]) in
      Hash.keccak256(Hash.keccak256(Array(type.utf8)) + words.joined())
    }
    let chainField = chainID == nil ? "" : "uint256 chainId,"
    let words = values.all.map { name, value in
      value.asNumber?.word ?? value.asAddress?.word ?? Hash.keccak256(values.bytes(name))
    }
    return MessageHashes(
      domain: hash(
        "EIP712Domain(\(chainField)address verifyingContract)", [chainID?.word ?? [], safe.word]),
      message: hash(SafeTransaction.types[values["dataGas"] == nil ? 0 : 1], words))
  }

  /// By any spelling. An `operation` alone may be a mere remark in an ordinary transaction.
  private static func isSafe(_ object: JSONObject) -> Bool {
    let names = Set(object.keys.map(\.folded))
    guard names.contains("to") else { return false }
    return !names.isDisjoint(with: marks)
      || object.contains { key, value in
        guard key.folded == "operation" else { return false }
        guard let text = value.numberText?.lowercased() else { return value.isTrue }
        let isNonZero = text.first?.isNumber == true && BigNumber(text: text)?.isZero != true
        return isNonZero || text.hasPrefix("delegate") || names.contains("safe")
      }
  }
}
