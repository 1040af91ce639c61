import JSONOutput

/// What pinctl makes of a transaction's or a message's content, built up as it reads. A call inside a
/// Safe's batch goes through the same code as one on its own, and so gets the same words and warnings.
struct Reading {
  let chain: Chain
  let facts: OwnerFacts
  private(set) var lines: [PreviewLine] = []
  private(set) var cautions: [Caution] = []
  var effects: [Effect] = []
  /// Nil for a message, and for what is clearly a Safe's own transaction, whose fee another pays.
  var fee: GasFee?
  /// Every message that pinctl knows has one.
  var hasNonce: Bool = true
  /// Nil unless it is a transaction of an ordinary account, of which a chain takes one for each nonce.
  var turn: (nonce: BigNumber, sender: EthereumAddress?)?
  /// Those of its authorizations. Zero stands for every chain.
  var otherChainIDs: [BigNumber] = []
  /// The one whose call is being read, if the file names it.
  var safe: EthereumAddress?
  /// What a Safe would do, with its batches opened, for the JSON output.
  var innerCalls: [JSON] = []
  /// The data of each call that is not decoded.
  var undecoded: [[UInt8]] = []
  /// How many Safes and batches are around the call that is being read.
  var depth: Int = 0
  var values: Budget = Budget(Limit.values, "values")
  var calls: Budget = Budget(Limit.calls, "calls")

  init(on chain: Chain, knowing facts: OwnerFacts) {
    self.chain = chain
    self.facts = facts
  }

  var coin: Asset { Asset(chain: chain, contract: nil, token: nil) }

  func asset(at contract: EthereumAddress) -> Asset {
    Asset(chain: chain, contract: contract, token: facts.tokens[chain, contract])
  }

  func payee(at address: EthereumAddress?) -> String? { facts.payees[address?.text] }

  /// The address, with what the owner's payees say of it.
  func name(_ address: EthereumAddress) -> String {
    let text = address.text
    return text + (facts.payees.remark(on: text).map { " (\($0))" } ?? "")
  }

  /// Those who get something, or may take it.
  var recipients: [EthereumAddress] {
    effects.compactMap {
      switch $0.kind {
      case .send(let asset, let amount): amount.isZero && asset.contract == nil ? nil : $0.party
      case .unmeasured: $0.party
      case .allow(_, let amount): amount.isZero ? nil : $0.party
      case .wrap, .harmless, .unbounded, .allowedCall: nil
      }
    }
  }

  mutating func add(_ line: PreviewLine) { lines.append(line.indented(by: 2 * depth)) }

  /// Nothing for nil.
  mutating func row(_ label: String, _ text: String?) {
    if let text { add(PreviewLine(label, text)) }
  }

  /// Once, however many calls deserve it, so that many cannot push another out of sight.
  mutating func caution(_ code: Caution.Code, _ message: String) {
    let caution = Caution(code, message)
    if !cautions.contains(caution) { cautions.append(caution) }
  }

  /// `mayBeItem` is for the calls that ERC-20 and ERC-721 share, where a number is an amount or an NFT.
  mutating func send(
    _ amount: BigNumber, of asset: Asset, from owner: EthereumAddress? = nil,
    to recipient: EthereumAddress, mayBeItem: Bool = false
  ) {
    let isUnclear = mayBeItem && asset.isUnknown
    let text = asset.text(of: amount) + (isUnclear ? ", or NFT \(amount.decimal)" : "")
    row("Send:", text)
    row("Out of:", owner?.text)
    row("To:", name(recipient))
    if !amount.isZero || isUnclear { checkRecipient(recipient, of: asset) }
    let kind: Effect.Kind =
      isUnclear ? .unmeasured(.send, "Send \(text), to", of: asset) : .send(asset, amount)
    effects.append(Effect(kind, recipient))
  }

  mutating func allow(
    _ amount: BigNumber, of asset: Asset, to spender: EthereumAddress, mayBeItem: Bool = false
  ) {
    let isUnclear = mayBeItem && asset.isUnknown && !asset.isUnlimited(amount)
    let text = asset.text(ofAllowance: amount) + (isUnclear ? ", or NFT \(amount.decimal)" : "")
    row("Allow:", text)
    row("Spender:", name(spender))
    if asset.isUnlimited(amount) { warnOfUnlimitedApproval() }
    let kind: Effect.Kind =
      isUnclear ? .unmeasured(.allow, "Allow \(text), to", of: asset) : .allow(asset, amount)
    effects.append(Effect(kind, spender))
  }

  mutating func warnOfUnlimitedApproval() {
    caution(.unlimitedApproval, "This lets the spender take all of these tokens, now and later.")
  }

  mutating func warnIfHigh(_ fee: GasFee) {
    guard fee.reach >= chain.highFee else { return }
    caution(.highFee, "The fee can reach \(chain.coins(fee.reach)).")
  }

  mutating func checkRecipient(_ recipient: EthereumAddress, of asset: Asset) {
    if recipient.isZero {
      caution(.lostFunds, "This sends to the zero address, from which nothing comes back.")
    } else if recipient == asset.contract {
      caution(
        .lostFunds, "This sends tokens to the token's own contract, which as a rule keeps them.")
    }
  }
}
