/// An account's signed consent to run a contract's code as its own (EIP-7702). What a file leaves out is nil.
struct Authorization {
  private static let signatureNames: [String] = ["yParity", "v", "r", "s"]

  /// Address zero ends a delegation.
  let contract: EthereumAddress
  /// Zero stands for every chain.
  let chainID: BigNumber?
  let nonce: BigNumber?
  private let parity: BigNumber?
  private let r: BigNumber?
  private let s: BigNumber?
  /// The name of a field that no signature would cover.
  private var otherField: String?

  /// Its numbers may be malformed, and it is shown all the same.
  init(_ item: RLP) throws {
    let parts = try item.items(count: 6)
    contract = EthereumAddress(bytes: try parts[1].bytes(size: EthereumAddress.size))
    let numbers = parts.map { try? $0.number() }
    (chainID, nonce, parity, r, s) = (numbers[0], numbers[2], numbers[3], numbers[4], numbers[5])
  }

  /// ethers 6 nests the signature, and has `v` in place of `yParity`.
  init(_ json: JSONValue) throws(Ambiguous) {
    let fields = JSONFields(json.fields ?? [:])
    guard let contract = try fields.address("address") else {
      throw Ambiguous("an authorization names no contract")
    }
    let nested = json["signature"]?.fields.map(JSONFields.init)
    let signature = nested ?? fields
    (self.contract, chainID, nonce) = (
      contract, try fields.number("chainId"), try fields.number("nonce")
    )
    (r, s) = (try signature.number("r"), try signature.number("s"))
    let v = try signature.number("v").map { $0 >= BigNumber(27) ? $0 - BigNumber(27) : $0 }
    parity = try signature.number("yParity") ?? v
    guard parity == v ?? parity else {
      throw Ambiguous("an authorization's 'v' and 'yParity' differ")
    }
    let names =
      ["chainId", "address", "nonce"]
      + (nested == nil ? Authorization.signatureNames : ["signature"])
    let others = [
      try fields.others(than: names),
      try nested?.others(than: Authorization.signatureNames + ["_type"]) ?? [:],
    ]
    otherField = others.flatMap(\.keys).map(\.text).min()
  }

  /// Whose signature it has. Nil if that is nobody's.
  var account: EthereumAddress? {
    guard let chainID, let nonce, let parity = parity?.small, parity <= 1, let r, let s else {
      return nil
    }
    let signed = RLP.list([chainID.bytes, contract.bytes, nonce.bytes].map(RLP.encode))
    return PublicKey(
      signerOf: Hash.keccak256([5] + signed), signature: r.word + s.word, parity: parity
    )
    .map { EthereumAddress(publicKey: $0.coordinates) }
  }

  /// In RLP.
  func encoded() throws(Unsignable) -> [UInt8] {
    if let otherField {
      let name = otherField.isIdentifier ? "'\(otherField)'" : "one of its fields"
      throw Unsignable("\(name) is no part of an authorization, and would not be signed")
    }
    let parts = [
      ("chainId", chainID?.bytes), ("address", contract.bytes), ("nonce", nonce?.bytes),
      ("yParity", parity?.bytes), ("r", r?.bytes), ("s", s?.bytes),
    ]
    return RLP.list(
      try parts.map { name, bytes throws(Unsignable) in
        guard let bytes else { throw Unsignable("an authorization has no valid '\(name)'") }
        return RLP.encode(bytes)
      })
  }
}

extension Reading {
  mutating func read(_ authorization: Authorization) {
    let (contract, chainID) = (authorization.contract, authorization.chainID ?? BigNumber(0))
    row("Delegate:", contract.isZero ? "to nobody, which ends a delegation" : contract.text)
    row("Account:", authorization.account?.text ?? "not known, since its signature is not valid")
    let place = Chain(id: chainID).text.map { "chain " + $0 } ?? "EVERY chain"
    row("Good on:", "\(place), at nonce \(authorization.nonce?.decimal ?? "not given")")
    otherChainIDs.append(chainID)
    guard !contract.isZero else { return effects.append(Effect(.harmless("End a delegation"))) }
    effects.append(Effect(.unbounded("DELEGATE an account to the code at"), contract))
    caution(.delegation, "It hands control of an account to a contract.")
  }
}
