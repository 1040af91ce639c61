/// One thing that a transaction or a message does.
struct Effect {
  enum Kind {
    case send(Asset, BigNumber)
    case allow(Asset, BigNumber)
    /// Coins become their wrapped token.
    case wrap(Asset, BigNumber)
    /// NFTs leave or are pledged, or amounts that may be the numbers of NFTs.
    case unmeasured(Outflow.Part.Action, String, of: Asset)
    /// Nothing leaves.
    case harmless(String)
    /// No built-in reading says what can leave.
    case unbounded(String)
    /// The same, at a contract that the owner trusts.
    case allowedCall(String)
  }

  let kind: Kind
  /// Who gets or may take something, or else the address that the words end with.
  let party: EthereumAddress?
  /// For an allowance that adds to an earlier one.
  var isIncrease: Bool = false

  init(_ kind: Kind, _ party: EthereumAddress? = nil) {
    self.kind = kind
    self.party = party
  }

  var asset: Asset? {
    switch kind {
    case .send(let asset, _), .allow(let asset, _), .wrap(let asset, _),
      .unmeasured(_, _, let asset):
      asset
    case .harmless, .unbounded, .allowedCall: nil
    }
  }

  var amount: BigNumber {
    switch kind {
    case .send(_, let amount), .allow(_, let amount), .wrap(_, let amount): amount
    case .unmeasured, .harmless, .unbounded, .allowedCall: BigNumber(0)
    }
  }

  /// The lower, the sooner it stands beside the pad.
  var rank: Int {
    switch kind {
    case .unbounded, .allowedCall: 0
    case .allow(let asset, let amount): asset.isUnlimited(amount) ? 1 : 3
    case .unmeasured: 2
    case .send, .wrap: 3
    case .harmless: 4
    }
  }

  func words(for total: BigNumber, remark: String = "") -> String {
    switch kind {
    case .send(let asset, _):
      "\(asset.contract == nil ? "Pay" : "Send") \(asset.text(of: total))\(remark) to"
    case .allow(let asset, let amount) where asset.isUnlimited(amount):
      "Allow \(asset.text(ofAllowance: amount)) to"
    case .allow(let asset, _):
      "Allow \(asset.text(of: total))\(isIncrease ? " more" : "")\(remark) to"
    case .wrap(let asset, _): "Wrap \(asset.text(of: total))\(remark)"
    case .unmeasured(_, let words, _), .harmless(let words), .unbounded(let words),
      .allowedCall(let words):
      words
    }
  }
}
