import PlainText

/// One thing that a transaction or a message does.
struct Effect {
  enum Kind {
    case send(Asset, BigNumber)
    case allow(Asset, BigNumber)
    /// Coins become their wrapped token.
    case wrap(Asset, BigNumber)
    /// NFTs leave or are pledged, or amounts that may be the numbers of NFTs.
    case unmeasured(String, of: Asset)
    /// Nothing leaves.
    case harmless(String)
    /// No built-in reading says what can leave.
    case unbounded(String)
  }

  let kind: Kind
  /// Who gets or may take something, or else the address that the words end with.
  let party: EthereumAddress?

  init(_ kind: Kind, _ party: EthereumAddress? = nil) {
    self.kind = kind
    self.party = party
  }

  fileprivate var asset: Asset? {
    switch kind {
    case .send(let asset, _), .allow(let asset, _), .wrap(let asset, _), .unmeasured(_, let asset):
      asset
    case .harmless, .unbounded: nil
    }
  }

  fileprivate var amount: BigNumber {
    switch kind {
    case .send(_, let amount), .allow(_, let amount), .wrap(_, let amount): amount
    case .unmeasured, .harmless, .unbounded: BigNumber(0)
    }
  }

  /// The lower, the sooner it stands beside the pad.
  fileprivate var rank: Int {
    switch kind {
    case .unbounded: 0
    case .allow(_, let amount): amount.isUnlimitedAllowance ? 1 : 3
    case .unmeasured: 2
    case .send, .wrap: 3
    case .harmless: 4
    }
  }

  fileprivate func words(for total: BigNumber, remark: String = "") -> String {
    switch kind {
    case .send(let asset, _):
      "\(asset.contract == nil ? "Pay" : "Send") \(asset.text(of: total))\(remark) to"
    case .allow(let asset, let amount) where amount.isUnlimitedAllowance:
      "Allow \(asset.text(ofAllowance: amount)) to"
    case .allow(let asset, _): "Allow \(asset.text(of: total))\(remark) to"
    case .wrap(let asset, _): "Wrap \(asset.text(of: total))\(remark)"
    case .unmeasured(let words, _), .harmless(let words), .unbounded(let words): words
    }
  }
}

extension [Effect] {
  /// With more, the pad would not fit a window of 24 rows.
  private static let mostLines: Int = 7

  /// For beside the pad: the gravest first, and those that differ only in amount or party as one.
  var summary: [String] {
    var (groups, places): ([[Effect]], [String: Int]) = ([], [:])
    for effect in sorted(by: { $0.rank < $1.rank }) {
      let key = effect.words(for: BigNumber(0)) + (effect.asset?.contract?.text ?? "")
      if places[key] == nil {
        places[key] = groups.count
        groups.append([])
      }
      groups[places[key] ?? 0].append(effect)
    }
    var lines: [String] = []
    for (index, group) in groups.enumerated() {
      let more = group.linesAsOne
      guard lines.count + more.count <= Self.mostLines else {
        return lines + ["and \(groups[index...].joined().count) MORE, as shown above"]
      }
      lines += more
    }
    return lines
  }

  private var linesAsOne: [String] {
    let total = map(\.amount).reduce(BigNumber(0), +)
    let words = self[0].words(for: total, remark: count > 1 ? " in all" : "")
    let parties = Set(compactMap(\.party))
    let isSummed = !total.isZero || count == 1
    let times = isSummed ? "" : " (\(count) times)"
    let lines: [String] =
      switch parties.count {
      case 0: [words + times]
      case 1: [words, parties.map(\.text).joined() + times]
      default: ["\(words) \(parties.count) addresses" + times]
      }
    return lines + (self[0].asset?.contract.map { ["Token: " + $0.text] } ?? [])
  }
}
