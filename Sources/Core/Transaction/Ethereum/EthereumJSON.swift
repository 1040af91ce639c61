import Sodium

/// An Ethereum transaction as JSON-RPC and wallet libraries write it.
struct EthereumJSON {
  private static let names: [String] = [
    "type", "chainId", "nonce", "from", "to", "value", "data", "input", "gas", "gasLimit",
    "gasPrice",
    "maxFeePerGas", "maxPriorityFeePerGas", "accessList", "maxFeePerBlobGas", "blobVersionedHashes",
    "authorizationList",
  ]

  private(set) var transaction: EthereumTransaction = EthereumTransaction()
  /// Whether the object has fields that `transaction` does not show.
  let hasOtherFields: Bool
  /// Without those that are null.
  private let fields: [String: JSONValue]

  /// Nil if the object is something else.
  init?(_ object: [String: JSONValue]) throws(Ambiguous) {
    fields = object.filter { if case .null = $0.value { false } else { true } }
    let others = fields.keys.filter { !EthereumJSON.names.contains($0) }
    hasOtherFields = !others.isEmpty
    guard isTransaction else { return nil }
    // Go's reader ignores the case of keys, even beyond ASCII, and other libraries spell them with `_`.
    let fold = { (name: String) in name.uppercased().lowercased().filter { $0 != "_" } }
    let foldedNames = Set(EthereumJSON.names.map(fold))
    guard !others.contains(where: { foldedNames.contains(fold($0)) }) else {
      throw Ambiguous("a field's name is spelled in an unusual way")
    }

    transaction.to = try address(fields["to"], called: "to")
    transaction.sender = try address(fields["from"], called: "from")
    transaction.chainID = try number("chainId")
    transaction.nonce = try number("nonce")
    transaction.value = try number("value") ?? BigNumber(0)
    transaction.data = try agreed("data", "input", by: bytes) ?? []
    transaction.gasLimit = try agreed("gas", "gasLimit", by: number)
    // Readers differ on which of the two counts, so the ceiling is the higher.
    transaction.maxFeePerGas = [try number("gasPrice"), try number("maxFeePerGas")].compactMap {
      $0
    }.max()
    _ = try number("maxPriorityFeePerGas")
    transaction.maxFeePerBlobGas = try number("maxFeePerBlobGas")
    transaction.blobCount = try list("blobVersionedHashes").count
    for authorization in try list("authorizationList") {
      guard case .object(let parts) = authorization,
        let contract = try address(parts["address"], called: "authorizationList")
      else { throw Ambiguous("an authorization names no contract") }
      transaction.delegates.append(contract)
    }
    transaction.type = try type()
  }

  /// Whether a recipient and call data stand together at any depth, as in a JSON-RPC request. As mere
  /// text, an unlimited approval would have no warning.
  static func wrapsCall(_ value: JSONValue) -> Bool {
    switch value {
    case .array(let items): return items.contains(where: wrapsCall)
    case .object(let fields):
      let hasBytes = { (name: String) in fields[name].flatMap(bytes)?.isEmpty == false }
      return hasBytes("to") && (hasBytes("data") || hasBytes("input"))
        || fields.values.contains(where: wrapsCall)
    case .null, .flag, .number, .string: return false
    }
  }

  /// It pays to an address and has more of the usual fields, or it has data and says how to send that.
  private var isTransaction: Bool {
    // By any case, so that "To" cannot make a transaction pass for mere text.
    let present = Dictionary(fields.map { ($0.key.lowercased(), $0.value) }) { first, _ in first }
    let usualCount = EthereumJSON.names.count { present[$0.lowercased()] != nil }
    let isHex = { (field: (key: String, value: JSONValue), names: [String]) -> Bool in
      guard case .string(let text) = field.value else { return false }
      return names.contains(field.key.lowercased()) && text.lowercased().hasPrefix("0x")
    }
    if fields.contains(where: { isHex($0, ["to"]) }) { return usualCount > 1 }
    return fields.contains { isHex($0, ["data", "input"]) }
      && ["to", "gas", "gaslimit", "chainid"].contains { present[$0] != nil }
  }

  /// The stated type, or else the one that its fields imply.
  private func type() throws(Ambiguous) -> Int? {
    if let stated = try number("type") {
      guard stated <= BigNumber(4) else { throw Ambiguous("its type is unknown") }
      return Int(stated.bytes.first ?? 0)
    }
    let marks = [
      ("authorizationList", 4), ("blobVersionedHashes", 3), ("maxFeePerGas", 2), ("accessList", 1),
      ("gasPrice", 0),
    ]
    return marks.first { fields[$0.0] != nil }?.1
  }

  /// A field that goes by two names.
  private func agreed<Value: Equatable>(
    _ name: String, _ otherName: String, by read: (String) throws(Ambiguous) -> Value?
  ) throws(Ambiguous) -> Value? {
    let (first, second) = (try read(name), try read(otherName))
    guard first == nil || second == nil || first == second else {
      throw Ambiguous("'\(name)' and '\(otherName)' differ")
    }
    return first ?? second
  }

  private func number(_ name: String) throws(Ambiguous) -> BigNumber? {
    switch fields[name] {
    case nil: return nil
    case .string("0x"): return BigNumber(0)
    case .number(let text), .string(let text):
      if let number = BigNumber(text: text) { return number }
    default: break
    }
    throw Ambiguous("'\(name)' is not a plain whole number of up to 256 bits")
  }

  private func bytes(_ name: String) throws(Ambiguous) -> [UInt8]? {
    guard let value = fields[name] else { return nil }
    guard let bytes = EthereumJSON.bytes(in: value) else {
      throw Ambiguous("'\(name)' is not hexadecimal")
    }
    return bytes
  }

  private func list(_ name: String) throws(Ambiguous) -> [JSONValue] {
    guard let value = fields[name] else { return [] }
    guard case .array(let items) = value else { throw Ambiguous("'\(name)' is not a list") }
    return items
  }

  /// Nil if it is absent or empty.
  private func address(_ value: JSONValue?, called name: String) throws(Ambiguous)
    -> EthereumAddress?
  {
    guard let value, EthereumJSON.bytes(in: value) != [] else { return nil }
    guard case .string(let text) = value, let bytes = EthereumJSON.bytes(in: value),
      bytes.count == EthereumAddress.size
    else { throw Ambiguous("'\(name)' is not an address") }
    // An address in one case has no checksum.
    let (address, digits) = (EthereumAddress(bytes: bytes), text.dropFirst(2))
    guard
      digits == digits.lowercased() || digits == digits.uppercased()
        || digits == address.text.dropFirst(2)
    else { throw Ambiguous("the checksum of the address in '\(name)' is wrong") }
    return address
  }

  private static func bytes(in value: JSONValue) -> [UInt8]? {
    guard case .string(let text) = value, text.isEmpty || text.prefix(2).lowercased() == "0x" else {
      return nil
    }
    return [UInt8](hex: text.utf8.dropFirst(2))
  }
}
