/// A wallet's script and keys in the notation of BIPs 380 to 386, without its checksum.
struct OutputDescriptor {
  let type: ScriptType
  private(set) var needed: Int = 1
  private(set) var isSorted: Bool = false
  private(set) var keys: [KeyExpression]

  /// `text` is ASCII, without spaces.
  init(_ text: Substring) throws(AccountFailure) {
    guard !text.contains("musig(") else { throw .unsupported("a MuSig2 key") }
    // The functions that each hold only the next, as in sh(wsh(multi(…))).
    var (names, arguments): ([Substring], [Substring]) = ([], [text])
    while names.count < 3, arguments.count == 1, arguments[0].contains("(") {
      let call = try OutputDescriptor.call(in: arguments[0])
      (names, arguments) = (names + [call.name], call.arguments)
    }
    isSorted = names.last == "sortedmulti"
    let isMultisig = isSorted || names.last == "multi"
    let wrappers = names.dropLast(isMultisig ? 1 : 0)
    let written = wrappers.joined(separator: "(") + (wrappers.count == 2 ? ")" : "")
    guard let type = ScriptType(rawValue: written), type.isSingleKey != isMultisig,
      isMultisig || arguments.count == 1, !arguments.contains(where: { $0.contains("(") })
    else { throw OutputDescriptor.refusal(of: names) }

    self.type = type
    if isMultisig {
      guard let threshold = Int(arguments.removeFirst()),
        (1...max(1, arguments.count)).contains(threshold),
        !arguments.isEmpty
      else { throw AccountFailure("has a threshold that is not from 1 to its number of keys") }
      needed = threshold
    }
    // By BIP 383.
    guard arguments.count <= 20 else { throw OutputDescriptor.tooManyKeys }
    keys = try arguments.map { text throws(AccountFailure) in
      try KeyExpression(text, allowsXOnly: type == .taproot)
    }
    try checkKeys()
    addUsualPaths()
  }

  /// The descriptors that a key without one stands for.
  static func all(forBareKey text: Substring) throws(AccountFailure) -> [OutputDescriptor] {
    let key = try KeyExpression(text)
    guard key.isExtended else { throw .notAKey }
    guard key.impliedType?.isSingleKey != false else { throw .cosigner }
    let types = key.impliedType.map { [$0] } ?? ScriptType.allCases.filter(\.isSingleKey)
    return types.map { OutputDescriptor(type: $0, key: key) }
  }

  /// The text of a descriptor, for the readers of other forms.
  static func text(_ type: ScriptType, of inner: String) -> String {
    let names = type.rawValue.split(whereSeparator: "()".contains)
    return names.map { $0 + "(" }.joined() + inner + String(repeating: ")", count: names.count)
  }

  static func text(_ type: ScriptType, needing needed: String, ofSorted keys: [String]) -> String {
    text(type, of: "sortedmulti(\(([needed] + keys).joined(separator: ",")))")
  }

  func account(_ derivations: inout Budget) throws -> Account {
    let rootKeys = keys.map(\.identity)
    let lock = Account.Lock(
      type: type, quorum: Quorum(needed: needed, keyCount: keys.count), isSorted: isSorted,
      rootKeys: rootKeys)
    let chains = try (0..<(keys.map(\.chainCount).max() ?? 1)).map { chain in
      Account.Chain(keys: try keys.map { try $0.derived(forChain: chain, &derivations) })
    }
    return Account(lock: lock, fingerprints: keys.map(\.fingerprint), chains: chains)
  }

  private init(type: ScriptType, key: KeyExpression) {
    (self.type, keys) = (type, [key])
    addUsualPaths()
  }

  private static let tooManyKeys: AccountFailure = AccountFailure(
    "has more keys than its script can hold")

  private func checkKeys() throws(AccountFailure) {
    // A script behind sh() has at most 520 bytes.
    guard type != .scriptHash || keys.reduce(3, { $0 + 1 + $1.key.count }) <= 520 else {
      throw OutputDescriptor.tooManyKeys
    }
    guard [.keyHash, .scriptHash].contains(type) || keys.allSatisfy({ $0.key.count == 33 }) else {
      throw AccountFailure("has an uncompressed key in a SegWit script")
    }
    let counts = Set(keys.map(\.chainCount)).subtracting([1])
    guard counts.count <= 1 else {
      throw AccountFailure("has keys with different numbers of chains")
    }
    guard counts.first ?? 1 <= 10 else {
      throw AccountFailure("has more than 10 chains in a descriptor")
    }
  }

  /// Wallets export keys with no path at all, or the descriptor for receiving or for change alone, and
  /// keep the other chain beside it.
  private mutating func addUsualPaths() {
    let hasNoPaths = keys.allSatisfy { $0.isExtended && $0.steps.isEmpty && !$0.isRanged }
    let isOneOfTwo = [[0], [1]].contains { (step: [UInt32]) in
      keys.allSatisfy { $0.isRanged && $0.chainCount == 1 && $0.steps.last == step }
    }
    guard hasNoPaths || isOneOfTwo else { return }
    for index in keys.indices {
      keys[index].steps = keys[index].steps.dropLast() + [[0, 1]]
      keys[index].isRanged = true
    }
  }

  /// Splits `name(a,b)`.
  private static func call(in text: Substring) throws(AccountFailure) -> (
    name: Substring, arguments: [Substring]
  ) {
    let name = text.prefix { $0 != "(" }
    let inner = text.dropFirst(name.count + 1).dropLast()
    var (depth, lowest) = (0, 0)
    let arguments = inner.split(omittingEmptySubsequences: false) { character in
      depth += "({".contains(character) ? 1 : ")}".contains(character) ? -1 : 0
      lowest = min(lowest, depth)
      return character == "," && depth == 0
    }
    guard text.last == ")", depth == 0, lowest == 0 else { throw .malformed }
    return (name, arguments)
  }

  private static func refusal(of names: [Substring]) -> AccountFailure {
    let inner = names.drop { $0 == "sh" || $0 == "wsh" }
    switch (names.first ?? "", inner.first ?? "") {
    case ("tr", _): return .unsupported("a Taproot script tree")
    case ("multi", _), ("sortedmulti", _): return .unsupported("a bare multisig")
    case ("pk", let name), ("combo", let name), ("addr", let name), ("raw", let name),
      ("rawtr", let name):
      return .unsupported("a descriptor of the form \(name)()")
    case (_, ""), (_, "wpkh"), (_, "tr"), (_, "multi"), (_, "sortedmulti"), ("pkh", _):
      return .malformed
    case ("sh", _), ("wsh", _): return .unsupported("Miniscript")
    default: return .notAKey
    }
  }
}
