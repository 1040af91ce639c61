import PlainText
import Sodium

extension EthereumTransaction {
  var lines: [PreviewLine] {
    var rows: [(label: String, text: String?)] = [
      ("Chain:", chainText), ("From:", sender?.text),
      (call == nil ? "To:" : "Token:", to?.text ?? "creates a contract"), ("Value:", coins(value)),
    ]
    rows += call?.rows ?? [("Data:", dataText)]
    rows += delegates.map { ("Delegate:", $0.text) }
    rows += [
      ("Blobs:", blobCount > 0 ? "\(blobCount)" : nil), ("Nonce:", nonce?.decimal ?? "not given"),
      ("Max fee:", maxFee.map(coins) ?? "not given"), ("Signs:", signingHash.map { "0x" + $0.hex }),
    ]
    let title = PreviewLine("Ethereum transaction" + (type.map { " of type \($0)" } ?? ""))
    return [title]
      + rows.compactMap { label, text in text.map { PreviewLine($0, label: label.padded(to: 10)) } }
  }

  func summary(digest: String) -> [String] {
    guard let to else { return ["Create a contract, with \(coins(value))", "SHA-256: " + digest] }
    let payment = ["Pay \(coins(value)) to", to.text]
    guard let call else { return payment + (data.isEmpty ? [] : ["and call it with data"]) }
    return (value.isZero ? [] : payment)
      + call.rows.dropFirst().map { "\($0.label) \($0.text ?? "")" } + ["Token: " + to.text]
  }

  private var chainText: String {
    guard let chainID, !chainID.isZero else { return "any" }
    return chainID.decimal + (chainID == BigNumber(1) ? " (Ethereum mainnet)" : "")
  }

  private var dataText: String? {
    guard !data.isEmpty else { return nil }
    let selector = Array(data.prefix(TokenCall.selectorSize)).hex
    return counted(data.count, "byte") + (to == nil ? " of code" : ", selector 0x\(selector)")
  }

  /// Other chains have coins of their own, with the same 18 places.
  private func coins(_ wei: BigNumber) -> String {
    let isEther = chainID == nil || chainID == BigNumber(1)
    return decimal(wei.decimal, places: 18, leastPlaces: 0)
      + (isEther ? " ETH" : " ETH (or the chain's own coin)")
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
