import Sodium

/// A key as a descriptor writes it (BIP 380), with its origin before it and its path after it.
struct KeyExpression {
  /// By SLIP 132. `xpub` and `tpub` say nothing of the type.
  private static let prefixes: [Substring: (isMainnet: Bool, type: ScriptType?)] = [
    "xpub": (true, nil), "ypub": (true, .wrappedWitnessKeyHash), "zpub": (true, .witnessKeyHash),
    "Ypub": (true, .wrappedWitnessScriptHash), "Zpub": (true, .witnessScriptHash),
    "tpub": (false, nil), "upub": (false, .wrappedWitnessKeyHash), "vpub": (false, .witnessKeyHash),
    "Upub": (false, .wrappedWitnessScriptHash), "Vpub": (false, .witnessScriptHash),
  ]

  /// Nil for a plain key, which serves on any network.
  private(set) var isMainnet: Bool?
  private(set) var impliedType: ScriptType?
  /// Of its master key, or else its own.
  let fingerprint: [UInt8]
  /// As scripts have it.
  let key: [UInt8]
  private var extended: ExtendedKey?
  /// Each step has one number, or one for each chain (BIP 389).
  var steps: [[UInt32]] = []
  /// Whether its path ends in `/*`.
  var isRanged: Bool = false

  var isExtended: Bool { extended != nil }
  var chainCount: Int { steps.map(\.count).max() ?? 1 }
  /// What tells it from other keys, whatever its prefix and path.
  var identity: [UInt8] { key + (extended?.chainCode ?? []) }

  /// `text` is ASCII.
  init(_ text: Substring, allowsXOnly: Bool = false) throws(AccountFailure) {
    var (rest, origin): (Substring, [UInt8]?) = (text, nil)
    if text.hasPrefix("[") {
      guard let end = text.firstIndex(of: "]") else { throw .badPath }
      origin = try KeyExpression.fingerprint(inOrigin: text[..<end].dropFirst())
      rest = text[end...].dropFirst()
    }
    let parts = rest.split(separator: "/", omittingEmptySubsequences: false)
    guard !KeyExpression.isPrivate(parts[0]) else { throw .privateKey }
    if let meaning = KeyExpression.prefixes[parts[0].prefix(4)] {
      // Version, depth, parent's fingerprint and index take 13 bytes. The chain code and the key follow.
      guard parts[0].count <= 120, let bytes = Base58Check.decode(parts[0]), bytes.count == 78,
        let point = PublicKey(serialized: Array(bytes[45...]))
      else { throw .mistypedKey }
      (isMainnet, impliedType) = meaning
      (key, extended) = (
        point.compressed, ExtendedKey(key: point, chainCode: Array(bytes[13..<45]))
      )
    } else {
      guard let bytes = [UInt8](hex: parts[0].utf8), bytes.count >= 32 else { throw .notAKey }
      key = allowsXOnly && bytes.count == 32 ? [2] + bytes : bytes
      guard key[0] <= 4, PublicKey(serialized: key) != nil else { throw .mistypedKey }
      guard parts.count == 1 else { throw .badPath }
    }
    fingerprint = origin ?? Array(Hash.hash160(key).prefix(4))
    try readPath(parts.dropFirst())
  }

  /// An extended private key, or one in the wallet import format.
  static func isPrivate(_ word: Substring) -> Bool {
    if word.dropFirst().hasPrefix("prv") { return true }
    guard (51...52).contains(word.utf8.count), let first = Base58Check.decode(word)?.first else {
      return false
    }
    return first == 0x80 || first == 0xef
  }

  func derived(forChain chain: Int, _ derivations: inout Budget) throws -> ChainKey {
    guard var parent = extended else { return ChainKey(source: .fixed(key), steps: []) }
    let path = steps.map { $0[$0.count == 1 ? 0 : chain] }
    try derivations.spend(path.count + 1)
    for step in path {
      guard let child = parent.child(step) else { throw AccountFailure.badPath }
      parent = child
    }
    return ChainKey(source: isRanged ? .parent(parent) : .fixed(parent.key.compressed), steps: path)
  }

  private mutating func readPath(_ written: ArraySlice<Substring>) throws(AccountFailure) {
    // BIP 388 writes `/**` for receiving and change, and Specter writes `{0,1}`.
    var parts = written.last == "**" ? written.dropLast() + ["<0;1>", "*"] : written
    guard !parts.contains(where: { $0.contains(where: "h'H".contains) }) else {
      throw AccountFailure(
        "has a hardened step after a public key, which only its private key can take")
    }
    isRanged = parts.last == "*"
    if isRanged { parts.removeLast() }
    for part in parts {
      let isList = ["<>", "{}"].contains { part.first == $0.first && part.last == $0.last }
      let words =
        isList
        ? part.dropFirst().dropLast().split(
          omittingEmptySubsequences: false, whereSeparator: ";,".contains) : [part]
      let numbers = words.compactMap(KeyExpression.step)
      guard Set(numbers).count == words.count, !isList || (numbers.count > 1 && chainCount == 1)
      else { throw .badPath }
      steps.append(numbers)
    }
  }

  private static func step(_ digits: Substring) -> UInt32? {
    guard digits.allSatisfy(\.isNumber), let number = UInt32(digits) else { return nil }
    return number < ExtendedKey.firstHardenedIndex ? number : nil
  }

  /// Nil if the origin does not start with one. Where a key came from has no part in its addresses, so
  /// an odd origin is no reason to refuse it.
  private static func fingerprint(inOrigin origin: Substring) throws(AccountFailure) -> [UInt8]? {
    guard !origin.contains(where: "<*".contains) else { throw .badPath }
    let bytes = [UInt8](hex: origin.utf8.prefix { $0 != UInt8(ascii: "/") })
    // Wallets write zeros for a fingerprint that they do not know.
    return bytes?.count == 4 && bytes != [0, 0, 0, 0] ? bytes : nil
  }
}
