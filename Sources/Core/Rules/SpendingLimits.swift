import Transaction
import WalletFormats

/// A signer's `--max-amount` and `--max-per-day`, with what it has let leave within a day.
package struct SpendingLimits {
  private let rules: Signer.Rules
  private let spent: [SpendingRecord.Entry]

  package init(_ rules: Signer.Rules, spent: [SpendingRecord.Entry]) {
    self.rules = rules
    self.spent = spent
  }

  /// For each symbol of `--max-per-day`.
  package var leftToday: [String: Amount] {
    Dictionary(
      uniqueKeysWithValues: rules.maxPerDay.map { symbol, most in
        (symbol, spentToday(in: symbol).map(Amount(limit: most).less) ?? .zero)
      })
  }

  /// Nil if the record was lost.
  private func spentToday(in symbol: String, with more: [Dearest.Item] = []) -> Amount? {
    var items = more
    for entry in spent {
      guard let amounts = entry.amounts else { return nil }
      guard let text = amounts[symbol] else { continue }
      guard let amount = Amount(text) else { return nil }
      items.append((amount, entry.exclusion))
    }
    return Dearest.sum(of: items)
  }

  /// Returns what to add to the day's spending, if anything. `digest` tells the file.
  func admit(_ outflow: Outflow, digest: String) throws(Refusal) -> Amounts? {
    if let reason = reasonThatNoLimitHolds(on: outflow) {
      throw Refusal(by: rules.measuringRule, reason)
    }
    let measures = outflow.parts.compactMap(\.measure).map { ($0.symbol, $0.amount) }
    let totals = Dictionary(measures, uniquingKeysWith: +).filter { $0.value > .zero }
      .sorted { $0.key < $1.key }
    for (symbol, amount) in totals {
      guard let most = rules.maxAmount[symbol].map(Amount.init(limit:)), amount > most else {
        continue
      }
      throw Refusal(
        by: "--max-amount", "\(amount) \(symbol) can leave, and the limit is \(most) \(symbol)")
    }
    let counted = totals.filter { rules.maxPerDay[$0.key] != nil }
    guard !counted.isEmpty, !spent.contains(where: { $0.digest == digest }) else { return nil }
    for (symbol, amount) in counted {
      let total = spentToday(in: symbol, with: [(amount, Exclusion(of: outflow))])
      if let total, total <= Amount(limit: rules.maxPerDay[symbol] ?? "") { continue }
      let rest = "\(leftToday[symbol] ?? .zero) of \(rules.maxPerDay[symbol] ?? "") \(symbol)"
      let isLost = spent.contains { $0.amounts == nil }
      let cause = isLost ? ". The record of spending was lost, so the limit counts as used" : ""
      let more = total?.less(spentToday(in: symbol) ?? .zero) ?? amount
      let beyond = more < amount ? ", which is \(more) more than what it replaces" : ""
      throw Refusal(
        by: "--max-per-day",
        "\(amount) \(symbol) can leave\(beyond), and \(rest) is left for today" + cause)
    }
    guard spent.count < SpendingRecord.dailyEntryLimit else {
      throw Refusal(by: "--max-per-day", "it has signed \(spent.count) within a day")
    }
    return Dictionary(uniqueKeysWithValues: counted.map { ($0, "\($1)") })
  }

  private func reasonThatNoLimitHolds(on outflow: Outflow) -> String? {
    if outflow.isFeeOpen { return "the file does not bound its fee" }
    if outflow.isEthereum, !outflow.hasNonce || outflow.chainID == nil {
      return "it has no \(outflow.hasNonce ? "chain id" : "nonce"), and so could be paid twice"
    }
    for part in outflow.parts {
      guard let (amount, symbol) = part.measure else {
        return "there is no limit for what can leave of the token \(part.token ?? "")"
      }
      if amount > .zero, !rules.limitedSymbols.contains(symbol) {
        let way = part.action == .fee ? " as its fee" : ""
        return "\(amount) \(symbol) can leave\(way), and there is no limit for \(symbol)"
      }
    }
    return nil
  }
}

extension Amount {
  /// A limit that cannot be read allows nothing.
  init(limit text: String) { self = Amount(text) ?? .zero }
}
