/// An Ethereum transaction as JSON-RPC and wallet libraries write it.
struct EthereumJSON {
  private static let numberNames: [String] = [
    "chainId", "nonce", "value", "gas", "gasLimit", "gasPrice", "maxFeePerGas",
    "maxPriorityFeePerGas", "maxFeePerBlobGas",
  ]
  private static let names: [String] =
    numberNames + [
      "type", "from", "to", "data", "input", "accessList", "blobVersionedHashes",
      "authorizationList",
    ]
  private static let foldedNames: Set<String> = Set(names.map { JSONKey($0).folded })

  private(set) var transaction: EthereumTransaction = EthereumTransaction()
  /// Whether the object has fields that `transaction` does not show.
  let hasOtherFields: Bool
  let fields: JSONFields

  /// Nil if the object is something else.
  init?(_ object: JSONObject) throws(Ambiguous) {
    fields = JSONFields(object)
    guard EthereumJSON.isTransaction(fields) else { return nil }
    hasOtherFields = try !fields.others(than: EthereumJSON.names).isEmpty

    transaction.to = try fields.address("to")
    transaction.sender = try fields.address("from")
    transaction.chainID = try fields.number("chainId")
    transaction.nonce = try fields.number("nonce")
    transaction.value = try fields.number("value") ?? BigNumber(0)
    transaction.data = try fields.agreed("data", "input", by: fields.bytes) ?? []
    transaction.fee.gasLimit = try fields.agreed("gas", "gasLimit", by: fields.number)
    // Readers differ on which of the two counts, so the ceiling is the higher.
    let prices = [try fields.number("gasPrice"), try fields.number("maxFeePerGas")]
    transaction.fee.price = prices.compactMap { $0 }.max()
    transaction.fee.tip = try fields.number("maxPriorityFeePerGas")
    transaction.fee.blobPrice = try fields.number("maxFeePerBlobGas")
    transaction.fee.blobCount = try fields.list("blobVersionedHashes").count
    transaction.authorizations = try fields.list("authorizationList").map(Authorization.init)
    transaction.accessCount = fields.values["accessList"]?.items?.count ?? 0
    transaction.type = try type()
  }

  /// The ways in which a well-known signer would sign something else than is shown.
  var differences: [String] {
    // Below ten, decimal and hexadecimal agree.
    let decimals = EthereumJSON.numberNames.filter {
      guard let text = fields.values[JSONKey($0)]?.ascii else { return false }
      return text.count > 1 && text.allSatisfy(\.isNumber)
    }
    let ignored =
      (fields.has("gas") && !fields.has("gasLimit") ? ["gas"] : [])
      + (!transaction.data.isEmpty && !fields.has("data") ? ["input"] : [])
    let listed = { (names: [String]) in names.map { "'\($0)'" }.joined(separator: " and ") }
    return (decimals.isEmpty ? [] : ["web3.py reads the quoted \(listed(decimals)) as hexadecimal"])
      + (ignored.isEmpty ? [] : ["ethers ignores \(listed(ignored))"])
  }

  /// It pays to an address and has more of the usual fields, or it has data and says how to send that.
  static func isTransaction(_ fields: JSONFields) -> Bool {
    // By any case, so that "To" cannot make a transaction pass for mere text.
    let usual = fields.values.filter { !$0.key.text.utf8.contains(UInt8(ascii: "_")) }
      .map { (name: $0.key.folded, value: $0.value) }
      .filter { EthereumJSON.foldedNames.contains($0.name) }
    let present = Set(usual.map(\.name))
    let hasHex = { (names: [String]) in
      usual.contains {
        guard names.contains($0.name), case .string(let text) = $0.value else { return false }
        return text.utf8.starts(with: "0x".utf8) || text.utf8.starts(with: "0X".utf8)
      }
    }
    if hasHex(["to"]) { return present.count > 1 }
    let fees = ["gas", "gaslimit", "gasprice", "maxfeepergas"]
    if hasHex(["data", "input"]) { return !present.isDisjoint(with: fees + ["to", "chainid"]) }
    // With no recipient a signer creates an empty contract, and the value is lost in that.
    return present.isSuperset(of: ["value", "chainid"]) && !present.isDisjoint(with: fees)
      && !present.contains("to")
  }

  /// The stated type, or else the one that its fields imply.
  private func type() throws(Ambiguous) -> Int? {
    let viemNames = ["legacy", "eip2930", "eip1559", "eip4844", "eip7702"]
    if let named = fields.values["type"]?.ascii.flatMap(viemNames.firstIndex) { return named }
    if let stated = try fields.number("type") {
      guard stated <= BigNumber(4) else { throw Ambiguous("its type is unknown") }
      return Int(stated.bytes.first ?? 0)
    }
    let marks = [
      ("authorizationList", 4), ("blobVersionedHashes", 3), ("maxFeePerGas", 2), ("accessList", 1),
      ("gasPrice", 0),
    ]
    return marks.first { fields.has($0.0) }?.1
  }
}
