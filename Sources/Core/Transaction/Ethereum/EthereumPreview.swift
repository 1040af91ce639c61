import PlainText
import Sodium

extension EthereumTransaction {
  var chain: Chain { Chain(id: chainID) }

  var lines: [PreviewLine] {
    var rows: [(label: String, text: String?)] = [
      ("Chain:", chainText), ("From:", sender?.text),
      (call == nil ? "To:" : "Token:", to?.text ?? "creates a contract"),
      ("Value:", chain.coins(value)),
    ]
    rows += call?.rows ?? [("Data:", dataText)]
    rows += delegates.map { ("Delegate:", $0.text) }
    rows += [
      ("Blobs:", fee.blobCount > 0 ? "\(fee.blobCount)" : nil),
      ("Nonce:", nonce?.decimal ?? "not given"),
      ("Gas:", gasText), ("Max fee:", feeText), ("Signs:", signingHash.map { "0x" + $0.hex }),
    ]
    let title = PreviewLine("Ethereum transaction" + (type.map { " of type \($0)" } ?? ""))
    return [title] + rows.compactMap { label, text in text.map { PreviewLine(label, $0) } }
  }

  func summary(digest: String) -> [String] {
    let fee = "Max fee: " + feeText
    guard let to else {
      return ["Create a contract, with \(chain.coins(value))", fee, "SHA-256: " + digest]
    }
    let payment = ["Pay \(chain.coins(value)) to", to.text]
    guard let call else { return payment + (data.isEmpty ? [] : ["and call it with data"]) + [fee] }
    return (value.isZero ? [] : payment)
      + call.rows.dropFirst().map { "\($0.label) \($0.text ?? "")" } + ["Token: " + to.text, fee]
  }

  private var chainText: String {
    guard let chainID, !chainID.isZero else { return "any" }
    return chainID.decimal + (chain.name.map { " (\($0))" } ?? "")
  }

  private var dataText: String? {
    guard !data.isEmpty else { return nil }
    let selector = Array(data.prefix(TokenCall.selectorSize)).hex
    return counted(data.count, "byte") + (to == nil ? " of code" : ", selector 0x\(selector)")
  }

  private var gasText: String? {
    let gwei = { (wei: BigNumber) in decimal(wei.decimal, places: 9) + " gwei" }
    let parts = [
      fee.gasLimit.map { "limit " + $0.decimal }, fee.price.map { "price up to " + gwei($0) },
      fee.tip.map { "tip " + gwei($0) },
    ].compactMap { $0 }
    return parts.isEmpty ? nil : parts.joined(separator: ", ")
  }

  private var feeText: String {
    let reach = chain.coins(fee.reach)
    guard let ceiling = fee.ceiling else {
      return fee.reach.isZero ? "not given" : "not given, and can pass \(reach)"
    }
    return ceiling == fee.reach ? reach : "\(reach) or more, since its gas limit is too low"
  }
}

extension TokenCall {
  fileprivate var rows: [(label: String, text: String?)] {
    let units = { (amount: BigNumber) in "\(amount.decimal) of the token's raw units" }
    let details: [(label: String, text: String?)] =
      switch self {
      case .transfer(let to, let amount): [("Send:", units(amount)), ("To:", to.text)]
      case .transferFrom(let from, let to, let amount):
        [("Send:", units(amount)), ("Out of:", from.text), ("To:", to.text)]
      case .approve(let spender, let amount):
        [
          ("Allow:", (isUnlimitedApproval ? "UNLIMITED: " : "") + units(amount)),
          ("Spender:", spender.text),
        ]
      case .setApprovalForAll(let spender, let isApproved):
        [
          ("Allow:", isApproved ? "ALL of these tokens" : "none of these tokens"),
          ("Spender:", spender.text),
        ]
      }
    return [("Call:", name)] + details
  }
}
