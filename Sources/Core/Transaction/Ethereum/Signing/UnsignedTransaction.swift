/// A transaction with every field that a signature covers, encoded from the values that were shown.
struct UnsignedTransaction {
  private let type: Int
  private let chainID: BigNumber
  /// In RLP, each of them.
  private let fields: [[UInt8]]

  /// The list is in RLP.
  init(_ shown: EthereumTransaction, accessList: [UInt8]) throws {
    func given(_ number: BigNumber?, _ name: String) throws -> [UInt8] {
      guard let number else { throw Unsignable(missing: name) }
      return RLP.encode(number.bytes)
    }
    guard let chainID = Chain(id: shown.chainID).id else { throw Unsignable(missing: "chainId") }
    guard let type = shown.type else { throw Unsignable(missing: "maxFeePerGas' or 'gasPrice") }
    guard type != 3 else { throw Unsignable("it is of type 3, which must travel with its blobs") }
    guard type != 4 || shown.to != nil else { throw Unsignable(missing: "to") }
    guard type != 4 || !shown.authorizations.isEmpty else {
      throw Unsignable(missing: "authorizationList")
    }
    var fields = type == 0 ? [] : [RLP.encode(chainID.bytes)]
    fields.append(try given(shown.nonce, "nonce"))
    if type >= 2 { fields.append(try given(shown.fee.tip, "maxPriorityFeePerGas")) }
    fields.append(try given(shown.fee.price, type >= 2 ? "maxFeePerGas" : "gasPrice"))
    fields.append(try given(shown.fee.gasLimit, "gas' or 'gasLimit"))
    fields += [shown.to?.bytes ?? [], shown.value.bytes, shown.data].map(RLP.encode)
    if type >= 1 { fields.append(accessList) }
    if type == 4 { fields.append(RLP.list(try shown.authorizations.map { try $0.encoded() })) }
    (self.type, self.chainID, self.fields) = (type, chainID, fields)
  }

  /// What is hashed. For type 0, EIP-155 puts the chain and two zeros where the signature will go.
  var bytes: [UInt8] {
    encoded(endingWith: type == 0 ? [chainID, BigNumber(0), BigNumber(0)] : [])
  }

  func signed(with signature: [UInt8], parity: Int) -> [UInt8] {
    let v = type == 0 ? chainID * BigNumber(2) + BigNumber(35 + parity) : BigNumber(parity)
    let halves = [signature.prefix(BigNumber.wordSize), signature.suffix(BigNumber.wordSize)]
    return encoded(endingWith: [v] + halves.map { BigNumber(bigEndian: $0) })
  }

  private func encoded(endingWith numbers: [BigNumber]) -> [UInt8] {
    (type == 0 ? [] : [UInt8(type)]) + RLP.list(fields + numbers.map { RLP.encode($0.bytes) })
  }
}

extension EthereumTransaction {
  /// For one that was read from RLP.
  func signable() throws -> Signable {
    let unsigned = try UnsignedTransaction(
      self, accessList: Array(accessList?.encoded ?? []))
    let signable = Signable(unsigned, from: nil)
    guard signable.hash == signingHash else { throw Unsignable("it cannot be read whole") }
    return signable
  }
}

extension EthereumJSON {
  /// A field that the signature would not cover is refused, since its writer meant something by it.
  func signable() throws -> Signable {
    let type = transaction.type ?? 0
    let unsigned = try UnsignedTransaction(
      transaction, accessList: try accessList())
    let covered =
      ["type", "chainId", "nonce", "from", "to", "value", "data", "input", "gas", "gasLimit"]
      + (type >= 2 ? ["maxFeePerGas", "maxPriorityFeePerGas"] : ["gasPrice"])
      + (type >= 1 ? ["accessList"] : []) + (type == 4 ? ["authorizationList"] : [])
    // geth writes an unsigned one with a signature of zeros, and the hash of that.
    let zeros = try ["v", "r", "s", "yParity"].filter { try fields.number($0)?.isZero == true }
    try fields.refuseAll(
      but: covered + zeros + (zeros.contains("r") ? ["hash"] : []),
      in: "a transaction of type \(type)")
    return Signable(unsigned, from: transaction.sender)
  }

  private func accessList() throws -> [UInt8] {
    let entries = try fields.list("accessList").map { entry in
      let entry = JSONFields(entry.fields ?? [:])
      try entry.refuseAll(but: ["address", "storageKeys"], in: "an access list")
      let keys = try entry.list("storageKeys").map { $0.hexBytes ?? [] }
      guard let address = try entry.address("address"),
        keys.allSatisfy({ $0.count == BigNumber.wordSize })
      else { throw Unsignable("its 'accessList' is malformed") }
      return RLP.list([RLP.encode(address.bytes), RLP.list(keys.map(RLP.encode))])
    }
    return RLP.list(entries)
  }
}

extension JSONFields {
  /// An empty list says nothing, and passes.
  fileprivate func refuseAll(but names: [String], in whole: String) throws {
    let others = try others(than: names).filter { $0.value.items?.isEmpty != true }.map(\.key.text)
    guard !others.isEmpty else { return }
    let name = others.filter(\.isIdentifier).min().map { "'\($0)'" } ?? "one of its fields"
    throw Unsignable("\(name) is no part of \(whole), and would not be signed")
  }
}
