import Transaction
import WalletFormats

/// What a signer's rules make of a transaction. It reads no file and no clock, so that a table can test it.
package enum SigningRules {
  package enum Decision: Equatable {
    /// With what to add to the day's spending, if anything.
    case allow(adding: Amounts?)
    /// With the option of `signer set` that refuses.
    case refuse(by: String, reason: String)
  }

  /// `warnings` are the codes of those that `--strict` refuses. `spent` is what the signer has let
  /// leave within a day.
  package static func decide(
    _ rules: Signer.Rules, on outflow: Outflow, warnings: [String], digest: String,
    spent: [SpendingRecord.Entry]
  ) -> Decision {
    let limit = !rules.hasLimit ? nil : rules.maxAmount.isEmpty ? "--max-per-day" : "--max-amount"
    let measuring = limit ?? (rules.paysOnlyPayees ? "--known-payees" : nil)

    if outflow.isEthereum, !rules.chainIDs.isEmpty, !rules.chainIDs.contains(outflow.chainID ?? "")
    {
      let named = outflow.chainID.map { "it is for chain \($0)" } ?? "it names no chain"
      let listed = rules.chainIDs.joined(separator: " or ")
      return .refuse(by: "--chain", reason: "\(named), and not \(listed)")
    }
    if !warnings.isEmpty, let rule = rules.isStrict ? "--strict" : measuring {
      let implied = rules.isStrict ? "" : "that implies --strict, and "
      return .refuse(
        by: rule, reason: implied + "it has warnings: " + warnings.joined(separator: ", "))
    }
    if let measuring, let words = outflow.unbounded {
      return .refuse(by: measuring, reason: "pinctl cannot tell what leaves by this: \(words)")
    }
    if rules.paysOnlyPayees,
      let part = outflow.parts.first(where: { $0.hasRecipient && $0.payee == nil })
    {
      let amount = part.measure.map { "\($0.amount) \($0.symbol)" } ?? "tokens"
      let whom = part.address.map { "\($0), which is not a payee" } ?? "a script with no address"
      return .refuse(by: "--known-payees", reason: "\(amount) can leave for \(whom)")
    }
    guard let limit else { return .allow(adding: nil) }
    if let reason = reasonThatNoLimitHolds(on: outflow, under: rules) {
      return .refuse(by: limit, reason: reason)
    }
    return judge(totals(of: outflow), by: rules, digest: digest, spent: spent)
  }

  /// For each symbol of `--max-per-day`.
  package static func left(under rules: Signer.Rules, spent: [SpendingRecord.Entry]) -> [String:
    Amount]
  {
    var left = rules.maxPerDay.mapValues(limit)
    for entry in spent {
      guard let amounts = entry.amounts else { return left.mapValues { _ in .zero } }
      for (symbol, text) in amounts {
        left[symbol] = left[symbol].map { before in Amount(text).map(before.less) ?? .zero }
      }
    }
    return left
  }

  private static func reasonThatNoLimitHolds(on outflow: Outflow, under rules: Signer.Rules)
    -> String?
  {
    if outflow.isFeeOpen { return "the file does not bound its fee" }
    if outflow.isEthereum, !outflow.hasNonce || outflow.chainID == nil {
      return "it has no \(outflow.hasNonce ? "chain id" : "nonce"), and so could be paid twice"
    }
    for part in outflow.parts {
      guard let (amount, symbol) = part.measure else {
        return "there is no limit for what can leave of the token \(part.token ?? "")"
      }
      if amount > .zero, rules.maxAmount[symbol] ?? rules.maxPerDay[symbol] == nil {
        let way = part.action == .fee ? " as its fee" : ""
        return "\(amount) \(symbol) can leave\(way), and there is no limit for \(symbol)"
      }
    }
    return nil
  }

  private static func totals(of outflow: Outflow) -> [(symbol: String, amount: Amount)] {
    let measures = outflow.parts.compactMap(\.measure).map { ($0.symbol, $0.amount) }
    return Dictionary(measures, uniquingKeysWith: +).filter { $0.value > .zero }
      .sorted { $0.key < $1.key }.map { ($0.key, $0.value) }
  }

  private static func judge(
    _ totals: [(symbol: String, amount: Amount)], by rules: Signer.Rules, digest: String,
    spent: [SpendingRecord.Entry]
  ) -> Decision {
    for (symbol, amount) in totals {
      guard let most = rules.maxAmount[symbol].map(limit), amount > most else { continue }
      let reason = "\(amount) \(symbol) can leave, and the limit is \(most) \(symbol)"
      return .refuse(by: "--max-amount", reason: reason)
    }
    let counted = totals.filter { rules.maxPerDay[$0.symbol] != nil }
    guard !counted.isEmpty, !spent.contains(where: { $0.digest == digest }) else {
      return .allow(adding: nil)
    }
    let left = left(under: rules, spent: spent)
    for (symbol, amount) in counted where amount > left[symbol] ?? .zero {
      let rest = "\(left[symbol] ?? .zero) of \(rules.maxPerDay[symbol] ?? "") \(symbol)"
      let isLost = spent.contains { $0.amounts == nil }
      let cause = isLost ? ". The record of spending was lost, so the limit counts as used" : ""
      return .refuse(
        by: "--max-per-day",
        reason: "\(amount) \(symbol) can leave, and \(rest) is left for today" + cause)
    }
    guard spent.count < SpendingRecord.dailyEntryLimit else {
      return .refuse(by: "--max-per-day", reason: "it has signed \(spent.count) within a day")
    }
    return .allow(adding: Dictionary(uniqueKeysWithValues: counted.map { ($0, "\($1)") }))
  }

  /// A limit that cannot be read allows nothing.
  private static func limit(_ text: String) -> Amount { Amount(text) ?? .zero }
}
