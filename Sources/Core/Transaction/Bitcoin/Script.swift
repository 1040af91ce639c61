package enum Network: String, CaseIterable, Sendable {
  case mainnet, testnet, signet, regtest
}

/// How a wallet's coins are locked, by its name in descriptors.
enum ScriptType: String, CaseIterable {
  case keyHash = "pkh"
  case wrappedWitnessKeyHash = "sh(wpkh)"
  case witnessKeyHash = "wpkh"
  case taproot = "tr"
  case scriptHash = "sh"
  case wrappedWitnessScriptHash = "sh(wsh)"
  case witnessScriptHash = "wsh"

  var isSingleKey: Bool {
    ![.scriptHash, .wrappedWitnessScriptHash, .witnessScriptHash].contains(self)
  }
}

/// What an output's script is, as far as it has an address.
enum Script: Equatable {
  case keyHash(Bytes)
  case scriptHash(Bytes)
  case witness(version: UInt8, program: Bytes)
  /// `OP_RETURN`, which nobody can spend.
  case data
  case other

  init(_ script: Bytes) {
    let head = Array(script.prefix(3))
    if script.count == 25, head == [0x76, 0xa9, 20], script.suffix(2) == [0x88, 0xac] {
      // OP_DUP OP_HASH160 <hash> OP_EQUALVERIFY OP_CHECKSIG
      self = .keyHash(script.dropFirst(3).prefix(20))
    } else if script.count == 23, head.starts(with: [0xa9, 20]), script.last == 0x87 {
      // OP_HASH160 <hash> OP_EQUAL
      self = .scriptHash(script.dropFirst(2).prefix(20))
    } else if (4...42).contains(script.count), Int(head[1]) == script.count - 2,
      (0x51...0x60).contains(head[0]) || (head[0] == 0 && [20, 32].contains(head[1]))
    {
      // OP_0, or OP_1 to OP_16, and then <program>
      self = .witness(version: head[0] == 0 ? 0 : head[0] - 0x50, program: script.dropFirst(2))
    } else {
      self = head.first == 0x6a ? .data : .other
    }
  }

  /// `owner` is a public key, or the script of a multisig type. Nil if the key cannot be tweaked for
  /// Taproot, which no real key meets.
  init?(_ type: ScriptType, paying owner: [UInt8]) {
    switch type {
    case .keyHash: self = .keyHash(Hash.hash160(owner)[...])
    case .wrappedWitnessKeyHash:
      self = .scriptHash(Hash.hash160([0, 20] + Hash.hash160(owner))[...])
    case .witnessKeyHash: self = .witness(version: 0, program: Hash.hash160(owner)[...])
    case .taproot:
      guard let outputKey = PublicKey.taprootOutputKey(for: owner) else { return nil }
      self = .witness(version: 1, program: outputKey[...])
    case .scriptHash: self = .scriptHash(Hash.hash160(owner)[...])
    case .wrappedWitnessScriptHash:
      self = .scriptHash(Hash.hash160([0, 32] + Hash.sha256(owner))[...])
    case .witnessScriptHash: self = .witness(version: 0, program: Hash.sha256(owner)[...])
    }
  }

  /// A script hash does not show what it wraps.
  var possibleTypes: [ScriptType] {
    switch self {
    case .keyHash: [.keyHash]
    case .scriptHash: [.wrappedWitnessKeyHash, .wrappedWitnessScriptHash, .scriptHash]
    case .witness(0, let program): [program.count == 20 ? .witnessKeyHash : .witnessScriptHash]
    case .witness(1, let program) where program.count == 32: [.taproot]
    case .witness, .data, .other: []
    }
  }

  func address(on network: Network) -> String? {
    let isMain = network == .mainnet
    switch self {
    case .keyHash(let hash): return Base58Check.encode([isMain ? 0x00 : 0x6f] + hash)
    case .scriptHash(let hash): return Base58Check.encode([isMain ? 0x05 : 0xc4] + hash)
    case .witness(let version, let program):
      let prefix = isMain ? "bc" : network == .regtest ? "bcrt" : "tb"
      return Bech32.address(prefix: prefix, version: version, program: program)
    case .data, .other: return nil
    }
  }
}
