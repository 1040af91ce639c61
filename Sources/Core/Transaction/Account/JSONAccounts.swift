/// The descriptors in a wallet's JSON. Nil if the text is no JSON.
func jsonAccounts(in text: String) throws(AccountFailure) -> [AccountEntry]? {
  let body = Substring(text.unicodeScalars.drop { $0 == "\u{feff}" || $0.properties.isWhitespace })
  let start = String(body.unicodeScalars.prefix(200).filter { $0.value > 0x20 }.prefix(2))
  // A key's origin starts with a bracket too.
  guard start.utf8.first == UInt8(ascii: "{") || start == "[{" else { return nil }
  guard !text.holdsPrivateKey else { throw .privateKey }
  let json: JSONValue?
  do {
    // From version 4.5, Electrum appends its changes to the object, after commas.
    json = try JSONValue(text: "[" + body + "]")?.items?.first
  } catch {
    throw AccountFailure("is JSON that programs could read differently: \(error.reason)")
  }
  guard let json else { throw AccountFailure("is JSON that is cut off or malformed") }
  let readers: [(JSONValue) throws(AccountFailure) -> [AccountEntry]?] = [
    bitcoinCore, specter, caravan, coldcardGeneric, wasabi, electrum,
  ]
  for reader in readers {
    if let entries = try reader(json) { return entries }
  }
  throw ForeignFile.refusal(of: json)
}

/// What `listdescriptors` prints, or `importdescriptors` takes. An old wallet has other forms beside
/// those in use.
private func bitcoinCore(_ json: JSONValue) -> [AccountEntry]? {
  let texts = (json["descriptors"] ?? json).items?.compactMap { $0["desc"]?.ascii } ?? []
  return texts.isEmpty ? nil : texts.map { AccountEntry(text: $0, mayBeUnsupported: true) }
}

private func specter(_ json: JSONValue) -> [AccountEntry]? {
  let texts = ["descriptor", "recv_descriptor", "change_descriptor"].compactMap { json[$0]?.ascii }
  return texts.isEmpty ? nil : texts.map { AccountEntry(text: $0) }
}

private func caravan(_ json: JSONValue) throws(AccountFailure) -> [AccountEntry]? {
  guard let quorum = json["quorum"], let cosigners = json["extendedPublicKeys"]?.items else {
    return nil
  }
  guard let type = json["addressType"]?.ascii.flatMap(ScriptType.init(multisigFormat:)) else {
    throw .unsupported("an address type other than P2SH, P2SH-P2WSH or P2WSH")
  }
  guard let needed = quorum["requiredSigners"]?.wholeNumberText,
    quorum["totalSigners"]?.wholeNumberText ?? "\(cosigners.count)" == "\(cosigners.count)"
  else { throw AccountFailure("has a policy that does not fit its number of keys") }
  let keys = try cosigners.map { cosigner throws(AccountFailure) in
    try key(cosigner["xpub"], fingerprint: cosigner["xfp"])
  }
  return [
    AccountEntry(text: OutputDescriptor.text(type, needing: try word(needed), ofSorted: keys))
  ]
}

/// It has an account for each type. Those for multisig are only one cosigner's keys.
private func coldcardGeneric(_ json: JSONValue) throws(AccountFailure) -> [AccountEntry]? {
  let types: [(String, ScriptType)] = [
    ("bip44", .keyHash), ("bip49", .wrappedWitnessKeyHash), ("bip84", .witnessKeyHash),
    ("bip86", .taproot),
  ]
  var entries: [AccountEntry] = []
  for (name, type) in types {
    guard let account = json[name] else { continue }
    let text = OutputDescriptor.text(type, of: try key(account["xpub"], fingerprint: json["xfp"]))
    entries.append(AccountEntry(text: text, firstAddress: account["first"]?.ascii))
  }
  return entries.isEmpty ? nil : entries
}

private func wasabi(_ json: JSONValue) throws(AccountFailure) -> [AccountEntry]? {
  let types: [(String, ScriptType)] = [
    ("ExtPubKey", .witnessKeyHash), ("TaprootExtPubKey", .taproot),
  ]
  var entries: [AccountEntry] = []
  for (name, type) in types where json[name]?.ascii != nil {
    let key = try key(json[name], fingerprint: json["MasterFingerprint"])
    entries.append(AccountEntry(text: OutputDescriptor.text(type, of: key)))
  }
  return entries.isEmpty ? nil : entries
}

/// The prefix of the first key says the type, and `xpub` the oldest one.
private func electrum(_ json: JSONValue) throws(AccountFailure) -> [AccountEntry]? {
  guard let walletType = json["wallet_type"]?.ascii else { return nil }
  let numbers = walletType.split(separator: "of").compactMap { Int($0) }
  let isMultisig = numbers.count == 2 && (1...20).contains(numbers[1])
  guard isMultisig || walletType == "standard" else {
    throw .seems(toBe: "an Electrum wallet that is neither standard nor multisig")
  }
  let stores =
    isMultisig ? (1...numbers[1]).map { json["x\($0)/"] ?? json["x\($0)"] } : [json["keystore"]]
  let keys = try stores.map { store throws(AccountFailure) in
    try key(store?["xpub"], fingerprint: store?["root_fingerprint"])
  }
  let type = try KeyExpression(keys[0][...]).impliedType ?? (isMultisig ? .scriptHash : .keyHash)
  let text =
    isMultisig
    ? OutputDescriptor.text(type, needing: "\(numbers[0])", ofSorted: keys)
    : OutputDescriptor.text(type, of: keys[0])
  return [AccountEntry(text: text)]
}

private func key(_ key: JSONValue?, fingerprint: JSONValue?) throws(AccountFailure) -> String {
  guard let key = key?.ascii else { throw AccountFailure("lacks a key that its wallet needs") }
  return try "[\(word(fingerprint?.ascii ?? ""))]" + word(key)
}

/// A field must not bring a descriptor's own punctuation into one.
private func word(_ text: String) throws(AccountFailure) -> String {
  guard text.utf8.allSatisfy(\.isLetterOrDigit) else { throw .mistypedKey }
  return text
}
