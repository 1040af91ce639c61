/// A wallet's extended public key, as its owner gives it. Only this can prove an output to be change.
package struct Account {
  /// No message quotes the file, which may hold a private key by mistake.
  package enum Failure: Error, Equatable {
    case empty, notText, privateKey, severalKeys
    case notAKey(line: Int)
    case mistypedKey(line: Int)
    case unsupportedDescriptor(line: Int)
  }

  package static let sizeLimit: Int = 64 << 10

  package let isMainnet: Bool
  /// The key as it was written, which tells one account from another.
  private let serialized: [UInt8]
  /// The kinds of script that it pays to. A plain xpub does not say.
  private var kinds: [Script.Kind]
  /// The key of each chain of addresses, by its step in a path: usually 0 to receive and 1 for change.
  /// Under nil is a chain that the account's key heads itself.
  private var chains: [UInt32?: ExtendedKey] = [:]

  /// Takes an extended key or single-key descriptors, one a line. `#` starts a comment or a checksum.
  package init(file: [UInt8]) throws(Failure) {
    guard let text = String(textIn: file) else { throw .notText }
    var merged: Account?
    for (index, line) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
      .enumerated()
    {
      let entry = line.prefix { $0 != "#" }.filter {
        !$0.isWhitespace && !"\"\u{feff}".contains($0)
      }
      guard !entry.isEmpty else { continue }
      var account = try Account(entry: entry[...], line: index + 1)
      if let earlier = merged {
        guard earlier.serialized == account.serialized else { throw .severalKeys }
        account.kinds += earlier.kinds
        account.chains.merge(earlier.chains) { new, _ in new }
      }
      merged = account
    }
    guard let merged else { throw .empty }
    self = merged
  }

  /// The address index at which this account pays to `script`, if the claimed path really leads there.
  func index(of script: Script, along claim: KeyPathClaim) -> UInt32? {
    guard let kind = script.kind, kinds.contains(kind), let index = claim.steps.last,
      let chain = chains[claim.steps.dropLast().last] ?? chains[nil], let child = chain.child(index)
    else { return nil }
    return Script(kind, paying: child.key) == script ? index : nil
  }

  private init(entry: Substring, line: Int) throws(Failure) {
    let wrappers: [(start: String, end: String, kind: Script.Kind)] = [
      ("pkh(", ")", .keyHash), ("sh(wpkh(", "))", .wrappedWitnessKeyHash),
      ("wpkh(", ")", .witnessKeyHash), ("tr(", ")", .taproot),
    ]
    let wrapper = wrappers.first { entry.hasPrefix($0.start) && entry.hasSuffix($0.end) }
    var inner = entry.dropFirst(wrapper?.start.count ?? 0).dropLast(wrapper?.end.count ?? 0)
    guard !inner.contains(where: "(,".contains) else { throw .unsupportedDescriptor(line: line) }
    // Where the key came from does not matter here.
    if inner.hasPrefix("["), let end = inner.firstIndex(of: "]") {
      inner = inner[end...].dropFirst()
    }

    let parts = inner.split(separator: "/", omittingEmptySubsequences: false)
    let prefix = parts[0].prefix(4)
    guard prefix.dropFirst() != "prv" else { throw .privateKey }
    guard let meaning = Account.prefixes[String(prefix)] else { throw .notAKey(line: line) }
    // Version, depth, parent's fingerprint and index take 13 bytes. The chain code and the key follow.
    guard parts[0].count <= 120, let bytes = Base58Check.decode(parts[0]), bytes.count == 78,
      let key = PublicKey(compressed: Array(bytes[45...]))
    else { throw .mistypedKey(line: line) }

    isMainnet = meaning.isMainnet
    serialized = bytes
    kinds = (wrapper?.kind ?? meaning.kind).map { [$0] } ?? Script.Kind.allCases
    let root = ExtendedKey(key: key, chainCode: Array(bytes[13..<45]))
    guard let chains = Account.chains(from: root, steps: Array(parts.dropFirst())) else {
      throw .unsupportedDescriptor(line: line)
    }
    self.chains = chains
  }

  /// By SLIP 132.
  private static let prefixes: [String: (isMainnet: Bool, kind: Script.Kind?)] = [
    "xpub": (true, nil), "ypub": (true, .wrappedWitnessKeyHash), "zpub": (true, .witnessKeyHash),
    "tpub": (false, nil), "upub": (false, .wrappedWitnessKeyHash), "vpub": (false, .witnessKeyHash),
  ]

  /// `steps` follow the key in a descriptor, as in `/<0;1>/*`. Nil if they are not of that form.
  private static func chains(from root: ExtendedKey, steps: [Substring]) -> [UInt32?: ExtendedKey]?
  {
    if steps == ["*"] { return [nil: root] }
    guard steps.isEmpty || steps.last == "*" else { return nil }
    var parent: ExtendedKey? = root
    for step in steps.dropLast(2) { parent = UInt32(step).flatMap { parent?.child($0) } }

    // Wallets often export the descriptor for receiving alone, and keep their change beside it.
    let named = steps.dropLast().last ?? "0"
    let numbers = named == "0" ? ["0", "1"] : named.split(whereSeparator: "<;>".contains)
    var chains: [UInt32?: ExtendedKey] = [:]
    for number in numbers {
      guard let step = UInt32(number), let chain = parent?.child(step) else { return nil }
      chains[step] = chain
    }
    return chains.isEmpty ? nil : chains
  }
}
