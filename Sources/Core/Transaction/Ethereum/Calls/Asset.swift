import PlainText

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
    guard isUnlimited(amount) else { return text(of: amount) }
    return "UNLIMITED " + (token?.shownSymbol ?? "amounts of the token")
  }

  /// The address is always there, since any contract can call itself by any symbol.
  var contractText: String? {
    guard let contract else { return nil }
    guard let token else { return contract.text }
    return "\(contract.text) (\(token.shownSymbol)\(token.isBuiltIn ? "" : ", by --tokens"))"
  }

  /// Whether an allowance is past all that there is of the token, or is a usual way to say "no limit".
  func isUnlimited(_ amount: BigNumber) -> Bool {
    // UNI, COMP and their like take 2^96 - 1, and Permit2 takes 2^160 - 1.
    if amount.bytes.count >= 12, amount.bytes.allSatisfy({ $0 == 0xff }) { return true }
    guard let token, amount.bytes.count < 20 else { return amount.bytes.count >= 16 }
    // Some listed tokens have nearly 10^15 whole units, and no stablecoin has 10^12.
    let zeros = !token.isBuiltIn ? 15 : token.wrapsCoin || token.symbol == "WBTC" ? 9 : 12
    return amount.decimal.count > token.decimals + zeros
  }
}
