/// One contract on one chain, to which `--allow-call` lets calls go that pinctl cannot read.
package struct CallTarget: Equatable {
  let chainID: BigNumber
  let contract: EthereumAddress

  /// As `CHAIN:ADDRESS`.
  package var text: String { chainID.decimal + ":" + contract.text }

  /// From that form, or from an address alone if there is a `usualChain`.
  package init(_ typed: String, usualChain: String? = nil) throws(Unreadable) {
    let parts = typed.split(separator: ":", maxSplits: 1).map(String.init)
    guard let chain = parts.count == 2 ? parts[0] : usualChain else {
      throw Unreadable("needs its chain, as in 1:0x…, since the signer has several")
    }
    guard let id = UInt64(chain), id > 0, let chainID = BigNumber(text: "\(id)") else {
      throw Unreadable("has no chain's id before its colon")
    }
    let address = try CheckedAddress(parts.last ?? "").text
    guard let contract = JSONValue.string(address).uncheckedAddress else {
      throw Unreadable("is not an address of Ethereum")
    }
    (self.chainID, self.contract) = (chainID, contract)
  }

  /// What it is, if an unread call to it could move tokens by itself.
  package func danger(knowing tokens: TokenList) -> String? {
    if let token = tokens[Chain(id: chainID), contract] { return "the token " + token.shownSymbol }
    if contract == Permit.permit2 { return "Permit2" }
    return SafeLibrary(at: contract).map { "Safe's \($0.rawValue), which is for delegatecalls" }
  }
}
