/// JSON is a transaction, a message to sign, or text that may hide one of those.
func decodeJSON(_ file: TransactionFile) throws -> Decoded? {
  guard let text = file.text else { return nil }
  do {
    guard let json = try JSONValue(text: text) else {
      // A lenient reader would sign this, and as mere text it would have no warning.
      if text.mentions("{", "\"to\"", "\"0x")
        || text.mentions("{", "\"types\"", "\"message\"", "\"domain\"")
      {
        throw Ambiguous("it looks like a transaction, and is not one strict JSON object")
      }
      return nil
    }
    if let object = json.fields, var decoded = try decodeEthereum(object, of: file, text: text) {
      decoded.argument = { text }
      return decoded
    }
    if json.wrapsCall { throw Ambiguous("a call to a contract is wrapped inside it") }
    var search = StowawaySearch()
    let found = Stowaway.find(in: text) ?? search.find(in: json)
    return Decoded(text: text, of: file, doubt: found?.caution)
  } catch let error as Ambiguous {
    let message =
      "This JSON is not decoded, since not every program would read it alike: \(error.reason)."
    return Decoded(text: text, of: file, doubt: Caution(.ambiguous, message))
  }
}

private func decodeEthereum(_ object: JSONObject, of file: TransactionFile, text: String) throws
  -> Decoded?
{
  guard TypedMessage.isOne(object) else {
    return try SafeJSON(object)?.decoded(from: file)
      ?? EthereumJSON(object)?.decoded(from: file, text: text)
  }
  let message = try TypedMessage(object)
  var search = StowawaySearch()
  guard !EthereumJSON.isTransaction(JSONFields(object)),
    search.find(in: .object(message.otherFields)) == nil
  else { throw Ambiguous("it is a message, and holds a transaction too") }
  return try message.decoded(from: file)
}

extension String {
  fileprivate func mentions(_ words: String...) -> Bool {
    let bytes = Array(utf8)
    return words.allSatisfy { word in
      let word = Array(word.utf8)
      return bytes.indices.contains { bytes[$0] == word[0] && bytes[$0...].starts(with: word) }
    }
  }
}

extension JSONValue {
  /// Whether a recipient and call data stand together at any depth, as in a JSON-RPC request.
  fileprivate var wrapsCall: Bool {
    guard let fields else { return items?.contains(where: \.wrapsCall) ?? false }
    let hasBytes = { (name: JSONKey) in fields[name]?.hexBytes?.isEmpty == false }
    return hasBytes("to") && (hasBytes("data") || hasBytes("input"))
      || fields.values.contains(where: \.wrapsCall)
  }
}

/// Looks through JSON for what its text does not show: a payment in an inner object, and whatever is in
/// a string once its escapes are undone.
private struct StowawaySearch {
  /// Strings are gathered, and searched as one text.
  private var strings: String = ""

  mutating func find(in json: JSONValue) -> Stowaway? {
    walk(json) ?? Stowaway.find(in: strings)
  }

  private mutating func walk(_ value: JSONValue) -> Stowaway? {
    if case .string(let text) = value {
      // JSON inside a string, as `eth_signTypedData_v4` has its message.
      if text.mentions("{", "\"types", "\"domain", "\"message") { return .jsonMessage }
      if text.mentions("{", "\"to", "\"0x") { return .jsonPayment }
      strings += text + "\""
    }
    if let object = value.fields {
      if TypedMessage.isOne(object) { return .jsonMessage }
      if StowawaySearch.pays(object) { return .jsonPayment }
      let names = Set(object.keys.map(\.folded))
      if names.isSuperset(of: ["chainid", "nonce"]), names.count <= 4,
        !names.isDisjoint(with: ["address", "contractaddress"])
      {
        return .authorization
      }
    }
    for inner in value.items ?? value.fields.map({ Array($0.values) }) ?? [] {
      if let found = walk(inner) { return found }
    }
    return nil
  }

  /// It sends something to an address, or has Ethereum's own fields beside a name that a signer may look up.
  private static func pays(_ object: JSONObject) -> Bool {
    let recipients = object.filter { $0.key.folded == "to" }.compactMap(\.value.ascii)
    guard !recipients.isEmpty else { return false }
    let names = Set(object.keys.map(\.folded))
    let isAddress = recipients.contains {
      [40, 42].contains($0.utf8.count) && $0.utf8.suffix(40).allSatisfy(\.isHexDigit)
    }
    let marks = ["chainid", "gas", "gaslimit", "gasprice", "maxfeepergas"]
    return !names.isDisjoint(
      with: marks + (isAddress ? ["value", "data", "input", "contractmethod"] : []))
  }
}
