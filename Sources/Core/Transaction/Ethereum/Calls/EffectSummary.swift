import PlainText

/// Effects in few lines, with the gravest and the largest first.
struct EffectSummary {
  /// With more, the pad would not fit a window of 24 rows.
  private static let mostLines: Int = 7

  /// In each, they differ only in amount or party.
  private let groups: [[Effect]]
  private let name: (EthereumAddress) -> String

  init(_ effects: [Effect], naming name: @escaping (EthereumAddress) -> String) {
    self.name = name
    groups = effects.grouped { $0.words(for: BigNumber(0)) + ($0.asset?.contract?.text ?? "") }
      .map { (group: $0, weight: $0.weight) }.sorted { $0.weight < $1.weight }.map(\.group)
  }

  /// As much as fits beside the pad. Addresses give way before any amount does, so that small payments
  /// cannot push a large one out of sight.
  var lines: [String] {
    guard !groups.isEmpty else { return ["Nothing leaves."] }
    let byParty = groups.flatMap { group in
      group.grouped(by: \.party).prefix(EffectSummary.mostLines).flatMap(linesAsOne)
        + group.tokenLine
    }
    let byGroup = groups.flatMap { linesAsOne($0) + $0.tokenLine }
    if let lines = [byParty, byGroup, totals].first(where: { $0.count <= EffectSummary.mostLines })
    {
      return lines
    }
    let shown = EffectSummary.mostLines - 1
    return totals.prefix(shown) + ["and \(groups[shown...].joined().count) MORE, as shown above"]
  }

  /// One line for each group.
  var totals: [String] {
    groups.map { group in
      let count = Set(group.compactMap(\.party)).count
      return group.words + (count == 0 ? "" : " " + counted(count, "address", plural: "addresses"))
    }
  }

  private func linesAsOne(_ group: [Effect]) -> [String] {
    let parties = Set(group.compactMap(\.party))
    return parties.count > 1
      ? ["\(group.words) \(parties.count) addresses"] : [group.words] + parties.map(name)
  }
}

extension [Effect] {
  /// In the order in which they first come.
  fileprivate func grouped(by key: (Effect) -> some Hashable) -> [[Effect]] {
    let groups = Dictionary(grouping: indices) { key(self[$0]) }.values
    return groups.sorted { $0[0] < $1[0] }.map { $0.map { self[$0] } }
  }

  private var total: BigNumber { map(\.amount).reduce(BigNumber(0), +) }

  fileprivate var words: String {
    let times = total.isZero && count > 1 ? "\(count) times: " : ""
    return times + self[0].words(for: total, remark: count > 1 ? " in all" : "")
  }

  fileprivate var tokenLine: [String] {
    self[0].asset?.contract.map { ["Token: " + $0.text] } ?? []
  }

  /// The lower, the sooner it stands. pinctl knows no prices, so the chain's coin comes first, and then
  /// tokens by the digits of their whole units.
  fileprivate var weight: (Int, Int, Int) {
    let asset = self[0].asset
    let kind = asset?.contract == nil ? 0 : asset?.isUnknown == true ? 2 : 1
    return (self[0].rank, kind, (asset?.unit?.decimals ?? 0) - total.decimal.count)
  }
}
