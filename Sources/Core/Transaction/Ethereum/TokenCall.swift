import Sodium

/// One of the four calls that move or pledge tokens. Amounts are in the token's raw units.
enum TokenCall {
  case transfer(to: EthereumAddress, amount: BigNumber)
  case approve(spender: EthereumAddress, amount: BigNumber)
  case transferFrom(EthereumAddress, to: EthereumAddress, amount: BigNumber)
  case setApprovalForAll(spender: EthereumAddress, isApproved: Bool)

  static let selectorSize: Int = 4

  /// Nil unless the data is exactly such a call, with no byte to spare.
  init?(_ data: [UInt8]) {
    let size = BigNumber.wordSize
    guard [2, 3].map({ TokenCall.selectorSize + $0 * size }).contains(data.count) else {
      return nil
    }
    let words = stride(from: TokenCall.selectorSize, to: data.count, by: size).map {
      data[$0..<$0 + size]
    }
    // Each call takes addresses, padded with zeros, and then one number.
    let padded = words.dropLast()
    guard padded.allSatisfy({ $0.dropLast(EthereumAddress.size).allSatisfy { $0 == 0 } }) else {
      return nil
    }
    let addresses = padded.map { EthereumAddress(bytes: Array($0.suffix(EthereumAddress.size))) }
    let number = BigNumber(bigEndian: data.suffix(size))

    switch (Array(data.prefix(TokenCall.selectorSize)).hex, addresses.count) {
    case ("a9059cbb", 1): self = .transfer(to: addresses[0], amount: number)
    case ("095ea7b3", 1): self = .approve(spender: addresses[0], amount: number)
    case ("23b872dd", 2): self = .transferFrom(addresses[0], to: addresses[1], amount: number)
    case ("a22cb465", 1) where number <= BigNumber(1):
      self = .setApprovalForAll(spender: addresses[0], isApproved: !number.isZero)
    default: return nil
    }
  }

  var name: String {
    switch self {
    case .transfer: "transfer"
    case .approve: "approve"
    case .transferFrom: "transferFrom"
    case .setApprovalForAll: "setApprovalForAll"
    }
  }

  var arguments: [String] {
    switch self {
    case .transfer(let address, let amount), .approve(let address, let amount):
      [address.text, amount.decimal]
    case .transferFrom(let from, let to, let amount): [from.text, to.text, amount.decimal]
    case .setApprovalForAll(let spender, let isApproved): [spender.text, "\(isApproved)"]
    }
  }

  /// Who gets tokens, if any move. In `transferFrom` a zero may be the id of one.
  var recipient: EthereumAddress? {
    switch self {
    case .transfer(let to, let amount): amount.isZero ? nil : to
    case .transferFrom(_, let to, _): to
    case .approve, .setApprovalForAll: nil
    }
  }

  var isUnlimitedApproval: Bool {
    switch self {
    // No token's supply comes near 2^128. UNI, COMP and their like take 2^96 - 1 for "no limit".
    case .approve(_, let amount):
      amount.bytes.count > 16 || amount.bytes == [UInt8](repeating: 0xff, count: 12)
    case .setApprovalForAll(_, let isApproved): isApproved
    case .transfer, .transferFrom: false
    }
  }
}
