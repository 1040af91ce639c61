/// One wallet's addresses, as its owner describes them. Only this can prove an output to be change.
package struct Account {
  /// What all of its addresses have in common.
  struct Lock: Hashable {
    let type: ScriptType
    let quorum: Quorum
    /// Whether each script has its keys in the order of their bytes (BIP 67).
    let isSorted: Bool
    /// Without their paths.
    let rootKeys: [[UInt8]]
  }

  /// One run of addresses, such as those for change.
  struct Chain {
    let keys: [ChainKey]

    var isRanged: Bool { keys.contains { $0.isRanged } }
    /// The steps that tell it from the account's other chains.
    var steps: [UInt32] { keys.first { $0.isRanged }?.steps ?? [] }

    /// As in "1/17". Empty if the chain has only one address.
    func path(to index: UInt32) -> String {
      isRanged ? (steps + [index]).map(String.init).joined(separator: "/") : ""
    }
  }

  let lock: Lock
  /// Of the master keys, as a PSBT would name them.
  let fingerprints: [[UInt8]]
  /// In the order of their steps, so that the one for receiving comes first.
  private(set) var chains: [Chain] = []

  init(lock: Lock, fingerprints: [[UInt8]], chains: [Chain]) {
    (self.lock, self.fingerprints) = (lock, fingerprints)
    add(chains)
  }

  var quorum: Quorum { lock.quorum }

  /// As in "2 of 3 (wsh, sortedmulti)".
  package var policy: String {
    guard !lock.type.isSingleKey else { return "single key (\(scriptType))" }
    return "\(quorum.text) (\(scriptType), \(lock.isSorted ? "sortedmulti" : "multi"))"
  }

  package var scriptType: String { lock.type.rawValue }
  package var signaturesNeeded: Int { quorum.needed }
  package var keyCount: Int { quorum.keyCount }

  mutating func add(_ more: [Chain]) {
    for chain in more
    where !chains.contains(where: {
      $0.keys.map(\.steps) == chain.keys.map(\.steps) && $0.isRanged == chain.isRanged
    }) {
      chains.append(chain)
    }
    chains.sort { $0.steps.lexicographicallyPrecedes($1.steps) }
  }

  /// Nil if a key does not exist at that index, as for a hardened one.
  func script(in chain: Chain, at index: UInt32) -> Script? {
    var keys = chain.keys.compactMap { $0.serialized(at: index) }
    guard keys.count == chain.keys.count else { return nil }
    if lock.isSorted { keys.sort { $0.lexicographicallyPrecedes($1) } }
    return Script(lock.type, paying: lock.type.isSingleKey ? keys[0] : quorum.script(keys: keys))
  }

  /// Nil if the account has no such chain.
  package func addresses(forChange isChange: Bool, at indices: Range<Int>, on network: Network)
    -> [(index: Int, path: String, address: String)]?
  {
    guard let chain = chains.dropFirst(isChange ? 1 : 0).first else { return nil }
    return indices.clamped(to: chain.isRanged ? indices : 0..<1).compactMap { index in
      script(in: chain, at: UInt32(index))?.address(on: network).map {
        (index, chain.path(to: UInt32(index)), $0)
      }
    }
  }
}

/// One key of a chain, derived as far as its path is fixed.
struct ChainKey {
  enum Source {
    case fixed([UInt8])
    /// Its children are the keys of the addresses.
    case parent(ExtendedKey)
  }

  let source: Source
  /// Those after the key that the descriptor gives.
  let steps: [UInt32]

  var isRanged: Bool { if case .parent = source { true } else { false } }

  func serialized(at index: UInt32) -> [UInt8]? {
    switch source {
    case .fixed(let key): key
    case .parent(let parent): parent.child(index)?.key.compressed
    }
  }
}
