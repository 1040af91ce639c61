/// An unsigned Ethereum transaction. Amounts are in wei, and what the file leaves open is nil.
struct EthereumTransaction {
  var type: Int?
  var chainID: BigNumber?
  var nonce: BigNumber?
  /// Nil if it creates a contract.
  var to: EthereumAddress?
  var value: BigNumber = BigNumber(0)
  var data: [UInt8] = []
  /// What the wallet will sign. Only the RLP form fixes that.
  var signingHash: [UInt8]?
  var sender: EthereumAddress?
  var fee: GasFee = GasFee()
  var authorizations: [Authorization] = []
  /// How many addresses its access list has.
  var accessCount: Int = 0
  /// As an RLP file has it.
  var accessList: RLP?

  /// Why no node would take it, whatever a signer fills in. Nil if one might.
  var fault: String? {
    if let tip = fee.tip, let price = fee.price, tip > price {
      return "its tip is above the most that it pays for gas"
    }
    let dataGas = data.reduce(0) { $0 + ($1 == 0 ? 4 : 16) }
    if let limit = fee.gasLimit, case let least = GasFee.leastGas + BigNumber(dataGas),
      limit < least
    {
      return "its gas limit is below the \(least.decimal) that it takes to start"
    }
    if nonce ?? BigNumber(0) >= BigNumber(bigEndian: repeatElement(0xff, count: 8)) {
      return "its nonce is past the last that an account can have"
    }
    if fee.gasLimit?.bytes.count ?? 0 > 8 { return "its gas limit has more than 64 bits" }
    if type == 4, authorizations.isEmpty { return "it is of type 4, and has no authorization" }
    if type == 3, fee.blobCount == 0 { return "it is of type 3, and has no blob" }
    return type ?? 0 >= 3 && to == nil ? "its type cannot create a contract" : nil
  }
}

extension EthereumTransaction {
  /// Nil unless the bytes are exactly an unsigned transaction of type 0 to 4.
  init?(unsignedRLP bytes: [UInt8]) {
    self.init()
    do {
      if let first = bytes.first, (1...4).contains(first) {
        try readTyped(Int(first), try RLP(whole: bytes.dropFirst()))
      } else {
        try readLegacy(try RLP(whole: bytes[...]))
      }
    } catch {
      // RLP has no magic number, so bytes that break it are simply something else.
      return nil
    }
    signingHash = Hash.keccak256(bytes)
  }

  private mutating func readLegacy(_ list: RLP) throws {
    let fields = try list.items(count: 6, 9)
    type = 0
    (nonce, fee.price) = (try fields[0].number(), try fields[1].number())
    try readCommon(fields[2..<6])
    guard fields.count == 9 else { return }
    // EIP-155 puts the chain and two zeros where the signature will go.
    chainID = try fields[6].number()
    for zero in fields[7...] { _ = try zero.bytes(size: 0) }
  }

  private mutating func readTyped(_ type: Int, _ list: RLP) throws {
    let fieldCounts = [1: 8, 2: 9, 3: 11, 4: 10]
    var fields = try list.items(count: fieldCounts[type] ?? 0)[...]
    self.type = type
    (chainID, nonce) = (try fields.removeFirst().number(), try fields.removeFirst().number())
    if type >= 2 { fee.tip = try fields.removeFirst().number() }
    fee.price = try fields.removeFirst().number()
    try readCommon(fields.prefix(4))
    fields.removeFirst(4)

    // The access list only makes some gas cheaper.
    let entries = fields.removeFirst()
    accessList = entries
    try entries.forEachItem { entry in
      accessCount += 1
      let parts = try entry.items(count: 2)
      _ = try parts[0].bytes(size: EthereumAddress.size)
      try parts[1].forEachItem { _ = try $0.bytes(size: BigNumber.wordSize) }
    }
    if type == 3 {
      fee.blobPrice = try fields.removeFirst().number()
      try fields.removeFirst().forEachItem { hash in
        _ = try hash.bytes(size: BigNumber.wordSize)
        fee.blobCount += 1
      }
    } else if type == 4 {
      try fields.removeFirst().forEachItem { authorizations.append(try Authorization($0)) }
    }
  }

  /// The four fields that every type has in a row.
  private mutating func readCommon(_ fields: ArraySlice<RLP>) throws {
    var fields = fields
    fee.gasLimit = try fields.removeFirst().number()
    let recipient = try fields.removeFirst().bytes(size: 0, EthereumAddress.size)
    to = recipient.isEmpty ? nil : EthereumAddress(bytes: recipient)
    value = try fields.removeFirst().number()
    data = try fields.removeFirst().bytes()
  }
}
