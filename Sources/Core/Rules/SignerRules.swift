import Transaction
import WalletFormats

extension Signer.Rules {
  /// The option of the rule for which pinctl must know all that leaves. Nil if there is none.
  package var measuringRule: String? {
    if hasLimit { return maxAmount.isEmpty ? "--max-per-day" : "--max-amount" }
    return paysOnlyPayees ? "--known-payees" : nil
  }

  /// The option of the rule that keeps the secret from all but its signer. Nil if there is none.
  package var bindingRule: String? { isLocked ? "--lock" : measuringRule }

  /// Once there is a limit, no other coin or token may leave.
  package var limitedSymbols: Set<String> { Set(maxAmount.keys).union(maxPerDay.keys) }

  /// As they are given to `signer set`, but for `--expect`.
  package var options: [String] {
    let limits = { (option: String, amounts: Amounts) in
      amounts.sorted { $0.key < $1.key }.map { "\(option) \"\($1) \($0)\"" }
    }
    let flags = [(isStrict, "--strict"), (paysOnlyPayees, "--known-payees"), (isLocked, "--lock")]
    return flags.filter(\.0).map(\.1) + chainIDs.map { "--chain " + $0 }
      + limits("--max-amount", maxAmount) + limits("--max-per-day", maxPerDay)
      + allowedWarnings.map { "--allow " + $0 } + allowedCalls.map { "--allow-call " + $0 }
  }
}

extension Signer {
  /// What its rules add to a preview.
  package func audience(by reader: Audience.Reader, isOwnSigner: Bool) -> Audience {
    var audience = Audience(reader: reader)
    (audience.goesToSigner, audience.goesToOwnSigner) = (true, isOwnSigner)
    audience.warnsOfOtherChains = rules.chainIDs.isEmpty
    audience.warnsOfOtherFiles = rules.namesNoKind
    return audience
  }
}

extension Rulebook {
  /// For any way to a secret but its signer.
  package func refusal(toRelease names: [String]) -> SignerRefusal? {
    for name in names {
      guard let rule = self[signer: name]?.rules.bindingRule else { continue }
      return SignerRefusal(
        of: name, Refusal(by: rule, "it goes only to its signer"), isOfRelease: true)
    }
    return nil
  }
}
