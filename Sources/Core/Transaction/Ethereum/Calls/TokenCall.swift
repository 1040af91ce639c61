import PlainText
import Sodium

/// The calls of ERC-20, ERC-721, ERC-1155, wrapped ether and Permit2 that move or pledge tokens.
enum TokenCall: String, CaseIterable {
  case transfer = "transfer(address to, uint256 amount)"
  case transferFrom = "transferFrom(address from, address to, uint256 amount)"
  case approve = "approve(address spender, uint256 amount)"
  case increaseAllowance = "increaseAllowance(address spender, uint256 amount)"
  case decreaseAllowance = "decreaseAllowance(address spender, uint256 amount)"
  case setApprovalForAll = "setApprovalForAll(address spender, bool approved)"
  case sendItem = "safeTransferFrom(address from, address to, uint256 id)"
  case sendItemWithData = "safeTransferFrom(address from, address to, uint256 id, bytes data)"
  case sendMany =
    "safeTransferFrom(address from, address to, uint256 id, uint256 amount, bytes data)"
  case sendManyOfEach =
    "safeBatchTransferFrom(address from, address to, uint256[] ids, uint256[] amounts, bytes data)"
  case wrap = "deposit()"
  case unwrap = "withdraw(uint256 amount)"
  case approveThroughPermit2 =
    "approve(address token, address spender, uint160 amount, uint48 expiration)"
}

extension Reading {
  mutating func read(_ tokenCall: TokenCall, _ arguments: NamedValues, of call: Call) {
    let asset = asset(at: call.to)
    var amount: BigNumber { arguments.number("amount") }
    var spender: EthereumAddress { arguments.address("spender") }
    switch tokenCall {
    case .transfer: send(amount, of: asset, to: arguments.address("to"))
    case .transferFrom:
      send(
        amount, of: asset, from: arguments.address("from"), to: arguments.address("to"),
        mayBeItem: true)
    case .approve where spender.isZero:
      row("Allow:", "nothing: nobody can spend as address zero")
      effects.append(Effect(.harmless("Approve nobody, which ends an NFT's approval, at"), call.to))
    case .approve: allow(amount, of: asset, to: spender, mayBeItem: true)
    case .increaseAllowance:
      allow(amount, of: asset, to: spender)
      row("Adds to:", "what the spender may take already")
      effects[effects.count - 1].isIncrease = true
    case .decreaseAllowance:
      row("Allow:", asset.text(of: amount) + " less")
      row("Spender:", name(spender))
      effects.append(Effect(.harmless("Allow \(asset.text(of: amount)) less to"), spender))
    case .setApprovalForAll: setApprovalForAll(arguments.flag("approved"), of: asset, to: spender)
    case .sendItem, .sendItemWithData:
      sendItems(["NFT " + arguments.number("id").decimal], of: asset, arguments)
    case .sendMany:
      sendItems(
        ["\(amount.decimal) of item \(arguments.number("id").decimal)"], of: asset, arguments)
    case .sendManyOfEach:
      let items = zip(arguments.numbers("amounts"), arguments.numbers("ids"))
      sendItems(items.map { "\($0.decimal) of item \($1.decimal)" }, of: asset, arguments)
    case .wrap:
      row("Wrap:", "\(chain.coins(call.value)) into \(asset.text(of: call.value))")
      effects.append(Effect(.wrap(coin, call.value)))
    case .unwrap:
      row("Unwrap:", "\(asset.text(of: amount)) into \(chain.coins(amount))")
      effects.append(Effect(.harmless("Unwrap " + asset.text(of: amount))))
    case .approveThroughPermit2: allowThroughPermit2(arguments, to: spender)
    }
  }

  private mutating func setApprovalForAll(
    _ isApproved: Bool, of asset: Asset, to spender: EthereumAddress
  ) {
    row("Allow:", isApproved ? "ALL of these tokens" : "none of these tokens")
    row("Spender:", name(spender))
    if isApproved { warnOfUnlimitedApproval() }
    let kind: Effect.Kind =
      isApproved
      ? .unmeasured(.allow, "Allow ALL of these tokens to", of: asset)
      : .harmless("End the approval of")
    effects.append(Effect(kind, spender))
  }

  private mutating func sendItems(_ items: [String], of asset: Asset, _ arguments: NamedValues) {
    let recipient = arguments.address("to")
    for item in items { row("Send:", item) }
    row("Out of:", arguments.address("from").text)
    row("To:", name(recipient))
    if case .bytes(let data) = arguments["data"], !data.isEmpty {
      row("With:", "data for the recipient")
      add(PreviewLine(quoting: "0x" + data.hex))
    }
    checkRecipient(recipient, of: asset)
    let what = items.count == 1 ? items[0] : "\(items.count) kinds of item"
    effects.append(Effect(.unmeasured(.send, "Send \(what) to", of: asset), recipient))
  }
}
