import Transaction
import WalletFormats

extension SecretsFile {
  /// The secrets whose lock this change would set or loosen. That takes the phrase.
  package func locksTouched(byBecoming new: SecretsFile) -> [String] {
    let known = Set(rulebook.payees.map(\.address))
    let added = new.rulebook.payees.filter { !known.contains($0.address) }
    return Set(rulebook.lockedNames + new.rulebook.lockedNames).sorted().filter { name in
      guard let before = rulebook[signer: name], let after = new.rulebook[signer: name],
        before.rules.isLocked, after.allowsNoMore(than: before), hasSameValues(named: name, as: new)
      else { return true }
      return before.rules.paysOnlyPayees && added.contains(where: before.canPay)
    }
  }

  /// Those that go, or that may sign for another account after this change.
  package func signersWithAnotherKey(in new: SecretsFile) -> [String] {
    rulebook.signers.filter { before in
      let after = new.rulebook[signer: before.name]
      return after?.program != before.program || after?.kind != before.kind
        || after?.ownerFiles.account != before.ownerFiles.account
        || !hasSameValues(named: before.name, as: new)
    }.map(\.name)
  }
}

extension Signer {
  /// Whether it is sure to refuse all that the other does, and gives the secret to the same program.
  package func allowsNoMore(than other: Signer) -> Bool {
    var same = self
    same.rules = other.rules
    return same == other && rules.allowNoMore(than: other.rules)
  }

  /// Whether it takes a kind of file that can pay this address.
  fileprivate func canPay(_ payee: Payee) -> Bool {
    let kinds: [Expectation] = payee.isEthereum ? [.ethereum, .typedData] : [.psbt]
    return kinds.map(\.rawValue).contains(where: rules.expected.contains)
  }
}

extension Signer.Rules {
  package func allowNoMore(than other: Signer.Rules) -> Bool {
    let flags: [KeyPath<Signer.Rules, Bool>] = [\.isStrict, \.paysOnlyPayees, \.isLocked]
    return flags.allSatisfy { self[keyPath: $0] || !other[keyPath: $0] }
      && Set(allowedWarnings).isSubset(of: other.allowedWarnings)
      && Set(allowedCalls).isSubset(of: other.allowedCalls)
      && takeNoMoreKinds(than: other) && takeNoMoreChains(than: other)
      && haveNoHigherLimits(than: other)
  }

  /// Naming a kind that is no transaction ends the warning of it.
  private func takeNoMoreKinds(than other: Signer.Rules) -> Bool {
    let endsWarning =
      other.namesNoKind && !namesNoKind
      && expected.contains { Expectation(rawValue: $0)?.isTransaction != true }
    return Set(expected).isSubset(of: other.expected) && !endsWarning
  }

  /// With no chain named, only chain 1 passes without a warning.
  private func takeNoMoreChains(than other: Signer.Rules) -> Bool {
    guard !other.chainIDs.isEmpty else { return Set(chainIDs).isSubset(of: ["1"]) }
    return !chainIDs.isEmpty && Set(chainIDs).isSubset(of: other.chainIDs)
  }

  /// A symbol that loses all its limits is refused, as long as another has one.
  private func haveNoHigherLimits(than other: Signer.Rules) -> Bool {
    guard other.hasLimit else { return true }
    guard hasLimit, limitedSymbols.isSubset(of: other.limitedSymbols) else { return false }
    return [(maxAmount, other.maxAmount), (maxPerDay, other.maxPerDay)].allSatisfy { own, theirs in
      theirs.filter { limitedSymbols.contains($0.key) }.allSatisfy { symbol, most in
        own[symbol].map { Amount(limit: $0) <= Amount(limit: most) } ?? false
      }
    }
  }
}
