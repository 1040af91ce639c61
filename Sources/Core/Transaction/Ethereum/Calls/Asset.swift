/// A chain's own coin, or a token on it.
struct Asset {
  let chain: Chain
  /// Nil for the coin.
  let contract: EthereumAddress?
  /// Nil for the coin, and for a contract that pinctl does not know.
  let token: Token?

  var isUnknown: Bool { contract != nil && token == nil }

  func text(of amount: BigNumber) -> String {
    guard contract != nil else { return chain.coins(amount) }
    guard let token else { return "\(amount.decimal) of the token's raw units" }
    return decimal(amount.decimal, places: token.decimals) + " " + token.shownSymbol
  }

  func text(ofAllowance amount: BigNumber) -> String {
    guard amount.isUnlimitedAllowance else { return text(of: amount) }
    return "UNLIMITED " + (token?.shownSymbol ?? "amounts of the token")
  }

  /// The address is always there, since any contract can call itself by any symbol.
  var contractText: String? {
    guard let contract else { return nil }
    guard let token else { return contract.text }
    return "\(contract.text) (\(token.shownSymbol)\(token.isBuiltIn ? "" : ", by --tokens"))"
  }
}

extension BigNumber {
  /// No token's supply comes near 2^128. UNI, COMP and their like take 2^96 - 1 for "no limit".
  var isUnlimitedAllowance: Bool {
    bytes.count > 16 || bytes == [UInt8](repeating: 0xff, count: 12)
  }
}
