import Transaction
import WalletFormats

/// Decides on every file that `sign` or `confirm` is given. It reads no file and no clock, so that a
/// table can test it.
package enum Judge {
  /// `counting` is what to add to the day's spending, if anything.
  package enum Decision: Equatable {
    case goOn(counting: Amounts?)
    /// It goes on once a person has typed `yes` to these warnings.
    case ask(about: [Caution.Code], counting: Amounts?)
    case refuse(Refusal)
  }

  /// `spent` is what the signer has let leave within a day.
  package static func decide(
    on preview: Preview, under rules: Signer.Rules, hasPerson: Bool,
    spent: [SpendingRecord.Entry] = []
  ) -> Decision {
    let codes = Caution.Code.allCases.filter(Set(preview.warnings.map(\.code)).contains)
    let counting: Amounts?
    // What no `--allow` lifts comes first, so that a refusal never names one in vain.
    do throws(Refusal) {
      try requireKind(of: preview, under: rules)
      if let obstacle = preview.obstacles.first(where: {
        !rules.allowedWarnings.contains($0.code.rawValue)
      }) {
        throw Refusal(inVain: obstacle)
      }
      counting = try measure(preview, warnings: codes, under: rules, spent: spent)
    } catch {
      return .refuse(error)
    }

    let open = codes.filter { !$0.canBeAllowed || !rules.allowedWarnings.contains($0.rawValue) }
    guard !open.isEmpty else { return .goOn(counting: counting) }
    let strictRule = rules.isStrict ? "--strict" : rules.measuringRule
    guard strictRule != nil || !hasPerson else { return .ask(about: open, counting: counting) }
    let implied = strictRule == nil || rules.isStrict ? "" : "that implies --strict, and "
    return .refuse(
      Refusal(
        by: strictRule, implied + "it has warnings: " + open.listed, warnings: open,
        remedy: remedy(for: open, in: preview, under: rules)))
  }

  private static func requireKind(of preview: Preview, under rules: Signer.Rules) throws(Refusal) {
    guard !rules.expected.isEmpty, !rules.expected.contains(preview.meets?.rawValue ?? "") else {
      return
    }
    let kind = preview.meets?.rawValue ?? "nothing that pinctl can read whole"
    throw Refusal(
      by: "--expect", "it is \(kind), and not \(rules.expected.joined(separator: " or "))")
  }

  /// Holds it to the chains, the payees and the limits.
  private static func measure(
    _ preview: Preview, warnings: [Caution.Code], under rules: Signer.Rules,
    spent: [SpendingRecord.Entry]
  ) throws(Refusal) -> Amounts? {
    guard !rules.chainIDs.isEmpty || rules.measuringRule != nil else { return nil }
    let outflow = preview.outflow
    if outflow.isEthereum, !rules.chainIDs.isEmpty, !rules.chainIDs.contains(outflow.chainID ?? "")
    {
      let named = outflow.chainID.map { "it is for chain \($0)" } ?? "it names no chain"
      throw Refusal(by: "--chain", "\(named), and not \(rules.chainIDs.joined(separator: " or "))")
    }
    if !rules.chainIDs.isEmpty,
      let other = outflow.otherChainIDs.first(where: { !rules.chainIDs.contains($0) })
    {
      throw Refusal(
        by: "--chain",
        "it has an authorization for \(other == "0" ? "every chain" : "chain " + other)")
    }
    guard let rule = rules.measuringRule else { return nil }
    let blinding = warnings.filter(\.hidesWhatLeaves)
    guard blinding.isEmpty else {
      throw Refusal(
        by: rule,
        "it has warnings that leave the amount or the recipient unknown: " + blinding.listed,
        warnings: blinding)
    }
    if let words = outflow.unbounded ?? (rules.paysOnlyPayees ? outflow.allowedCall : nil) {
      throw Refusal(by: rule, "pinctl cannot tell what leaves by this: \(words)")
    }
    if rules.paysOnlyPayees,
      let part = outflow.parts.first(where: { $0.hasRecipient && $0.payee == nil })
    {
      let amount = part.measure.map { "\($0.amount) \($0.symbol)" } ?? "tokens"
      let whom = part.address.map { "\($0), which is not a payee" } ?? "a script with no address"
      throw Refusal(by: "--known-payees", "\(amount) can leave for \(whom)")
    }
    guard rules.hasLimit else { return nil }
    return try SpendingLimits(rules, spent: spent).admit(outflow, digest: preview.file.digest)
  }

  /// A list that is given replaces the stored one, so this repeats what is allowed already.
  private static func remedy(
    for open: [Caution.Code], in preview: Preview, under rules: Signer.Rules
  ) -> String? {
    guard open.allSatisfy(\.canBeAllowed) else { return nil }
    let codes = open.filter { $0 != .otherChain }.map(\.rawValue)
    let allowed = codes.isEmpty ? [] : rules.allowedWarnings + codes
    let chains = open.contains(.otherChain) ? ["1", preview.outflow.chainID ?? ""] : []
    return (chains.map { "--chain " + $0 } + allowed.map { "--allow " + $0 }).joined(separator: " ")
  }
}

extension Caution.Code {
  /// Whether `--allow` takes it. Nobody can know beforehand what a file means that pinctl cannot read.
  package var canBeAllowed: Bool {
    isWarning && ![.malformed, .ambiguous, .payeesUnknown].contains(self)
  }

  /// Whether more may leave, or for somebody else, than the preview says. No limit and no payee rule
  /// can hold then.
  package var hidesWhatLeaves: Bool {
    switch self {
    case .malformed, .ambiguous, .notShown, .noTransaction, .payeesUnknown, .sighash, .feeUnproven,
      .delegation, .delegatecall, .controlChange, .gasRefund, .unknownCall, .unknownMessage,
      .signerMayDiffer, .noChainID:
      true
    case .highFee, .falseChange, .lostFunds, .unlimitedApproval, .lookAlike, .mixedScripts,
      .otherChain, .feeOpen, .farChange, .trailingData, .newPayee, .invalid, .notOurCoins,
      .allowedCall:
      false
    }
  }
}

extension [Caution.Code] {
  fileprivate var listed: String { map(\.rawValue).joined(separator: ", ") }
}
