import Coding
import Platform
import Rules
import Sodium
import WalletFormats

/// Reads and changes the signers and payees.
package struct Rulebooks: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// For before the PIN. Nil if it is missing or stale, or the wallet cannot be read: the PIN will then
  /// either renew it or say what is wrong.
  package func copy() -> RulebookCopy? {
    guard Path.isFile(location.state.path(of: RulebookCopy.name)),
      let copy = (try? wallet.snapshot()).flatMap(files.rulebookCopy),
      copy.secretsChecksum == (try? files.secretsChecksum())
    else { return nil }
    return copy
  }

  /// The copy's signers and payees, or none if the wallet has none. Nil if only the PIN can tell.
  package func beforePin() -> Rulebook? {
    if let copy = copy() { return copy.rulebook }
    do {
      guard try wallet.exists() else { return Rulebook() }
      let hasRulebook =
        try SecretsFile.hasRulebook(head: try files.secretsHead() ?? [])
        ?? Path.isFile(location.state.path(of: RulebookCopy.name))
      return hasRulebook ? nil : Rulebook()
    } catch {
      return nil
    }
  }

  /// For before the PIN too. Nil if the record must first be put right, which takes the PIN.
  package func spent(by signer: Signer, in copy: RulebookCopy) -> [SpendingRecord.Entry]? {
    guard !signer.rules.maxPerDay.isEmpty else { return [] }
    let (record, now) = (spending(in: copy), clock.date)
    return record?.isAhead(of: now) == false ? record?.entries(of: signer.name, at: now) : nil
  }

  /// The highest address of its account that a signer is known to have used. The gate checks it.
  package func highestIndex(of signer: Signer, in copy: RulebookCopy) -> Int {
    signer.ownerFiles.account == nil ? 0 : spending(in: copy)?.highestIndices[signer.name] ?? 0
  }

  private func spending(in copy: RulebookCopy) -> SpendingRecord? {
    files.storedSpending().decoded {
      try SpendingRecord(uncheckedFrom: $0, keyBeforePin: copy.keyBeforePin)
    }.value
  }

  /// Spares the owner a PIN that the gate would refuse anyway.
  package func refuseIfKnownAsBound(_ names: [String]) throws {
    guard let copy = copy(), let refusal = copy.rulebook.refusal(toRelease: names) else {
      return
    }
    Events(of: wallet).record(refusal, by: copy)
    throw refusal
  }

  /// The true one, with what each signer has spent within a day. It renews a stale copy.
  package func read(_ unlocked: Unlocked) throws -> (
    rulebook: Rulebook, spent: (Signer) -> [SpendingRecord.Entry]
  ) {
    try wallet.withLock { locked in
      _ = try locked.open(after: unlocked)
      let (rulebook, now) = (try Secrets(of: wallet, unlocked).read().rulebook, clock.date)
      let writer = RulebookWriter(locked: locked)
      try writer.renew(rulebook, walletKey: unlocked.walletKey)
      let record = try writer.spending(under: rulebook, walletKey: unlocked.walletKey)
      return (rulebook, { record.entries(of: $0.name, at: now) })
    }
  }

  /// `shown` is the signer that the prompt went by. `detail` goes into the history.
  package func set(
    _ signer: Signer, replacing shown: Signer?, detail: String, _ unlocked: Unlocked,
    _ recovery: Recovery?
  ) throws {
    do {
      try Secrets(of: wallet, unlocked).change(recovery) { secrets in
        // A lock on a value that does not open would promise what it cannot keep.
        if secrets.entries.first(where: { $0.name == signer.name })?.isRemoved != true {
          _ = try secrets.value(named: signer.name)
        }
        guard secrets.rulebook[signer: signer.name] == shown else {
          throw WalletError.previewWasStale
        }
        try secrets.rulebook.set(signer)
        return signer == shown ? [] : [(.signerSet, "'\(signer.name)': \(detail)")]
      }
    } catch WalletError.previewWasStale {
      _ = try read(unlocked)
      throw WalletError.previewWasStale
    }
  }

  package func removeSigner(_ name: String, _ unlocked: Unlocked, _ recovery: Recovery?) throws {
    try Secrets(of: wallet, unlocked).change(recovery) { secrets in
      let rules = secrets.rulebook[signer: name]?.rules.options ?? []
      try secrets.rulebook.removeSigner(name)
      let dropped = rules.isEmpty ? "" : ", which drops " + rules.joined(separator: " ")
      return [(.signerRemoved, "'\(name)'\(dropped)")]
    }
  }

  package func add(_ payee: Payee, _ unlocked: Unlocked, _ recovery: Recovery?) throws {
    try Secrets(of: wallet, unlocked).change(recovery) { secrets in
      try secrets.rulebook.add(payee)
      return [(.payeeAdded, "'\(payee.name)' \(payee.address)")]
    }
  }

  package func removePayee(_ name: String, _ unlocked: Unlocked) throws {
    try Secrets(of: wallet, unlocked).change(nil) { secrets in
      let address = secrets.rulebook.payees.first { $0.name == name }?.address ?? ""
      try secrets.rulebook.removePayee(name)
      return [(.payeeRemoved, "'\(name)' \(address)")]
    }
  }
}
