import Sodium
import WalletFormats

/// A transaction that the owner has approved with the PIN.
package struct Approved {
  /// For the history.
  let detail: Event.Detail
  /// Those that the preview went by.
  let payees: [Payee]

  package init(_ detail: Event.Detail, payees: [Payee] = []) {
    self.detail = detail
    self.payees = payees
  }
}

/// A request to let secrets out of the wallet.
package struct Release {
  package enum Recipient {
    case standardOutput
    case program(String)
  }

  let names: [String]
  let recipient: Recipient
  let approval: Approved?

  package init(_ names: [String], to recipient: Recipient, approval: Approved? = nil) {
    self.names = names
    self.recipient = recipient
    self.approval = approval
  }

  fileprivate var events: [(kind: Event.Kind, detail: Event.Detail)] {
    let whom: String =
      switch recipient {
      case .standardOutput: "standard output"
      case .program(let name): name
      }
    let released = names.map { (Event.Kind.released, Event.Detail("'\($0)' to \(whom)")) }
    return approval.map { [(.confirmed, $0.detail)] + released } ?? released
  }
}

/// Secrets that have passed the gate.
package struct Released {
  /// In the order of their names.
  package let values: [SecretBytes]
  fileprivate let events: [Event]
}

/// What one of the owner's rules does not allow.
package struct RuleRefusal: Error, Equatable {
  /// Of the secret.
  package let name: String
  /// The option of `signer set`.
  package let rule: String
  package let reason: String

  package init(of name: String, by rule: String, _ reason: String) {
    self.name = name
    self.rule = rule
    self.reason = reason
  }

  var detail: Event.Detail { "'\(name)' by \(rule): \(reason)" }
}

/// The one gate. No other module can reach a secret's value or the signing key, so whatever a right
/// PIN lets out of the wallet passes here, and is recorded.
extension Wallet {
  /// If one cannot be had, none is released or recorded as released.
  package func release(_ request: Release, _ unlocked: Unlocked) throws -> Released {
    let secrets = try secrets(unlocked)
    if let refusal = secrets.rulebook.refusal(toRelease: request.names) {
      record([(.refused, refusal.detail)], unlocked)
      throw refusal
    }
    try requirePayees(of: request.approval, in: secrets, unlocked)
    let values = try request.names.map(secrets.value)
    return Released(values: values, events: record(request.events, unlocked))
  }

  /// The only way to a locked secret. `shown` is the rulebook that the preview went by, and `digest`
  /// tells the transaction. `judge` gets what the signer has spent within a day. It throws a
  /// `RuleRefusal`, or returns what to add to that, which is saved before anything is released.
  package func release(
    to signer: Signer, of shown: Rulebook, approval: Approved, digest: String, _ unlocked: Unlocked,
    judge: ([SpendingRecord.Entry]) throws -> Amounts?
  ) throws -> Released {
    try withLock { locked in
      let current = try locked.open(after: unlocked)
      let (secrets, key, now) = (try secrets(unlocked), unlocked.walletKey, clock.date)
      guard secrets.rulebook.stored == shown.stored, shown[signer: signer.name] == signer else {
        try locked.renewCopy(of: secrets.rulebook, in: current, walletKey: key)
        throw WalletError.previewWasStale
      }
      let value = try secrets.value(named: signer.name)
      var spending = try locked.spending(under: secrets.rulebook, walletKey: key)
      do {
        if let amounts = try judge(spending.entries(of: signer.name, at: now)) {
          spending.add(for: signer.name, digest: digest, amounts: amounts, at: now)
          try locked.save(spending, walletKey: key)
        }
      } catch let refusal as RuleRefusal {
        locked.record([(.refused, refusal.detail)], walletKey: key)
        throw refusal
      }
      let request = Release([signer.name], to: .program(signer.program), approval: approval)
      return Released(values: [value], events: locked.record(request.events, walletKey: key))
    }
  }

  /// For secrets of which no byte reached anybody. They are recorded first, since a process that has
  /// become another program cannot write afterwards.
  package func takeBack(_ released: Released) {
    warnIfFails("correcting the history") {
      try withLock { locked in
        locked.updateHistory { history, _ in
          history.takeBack(released.events.filter { $0.kind == .released })
        }
      }
    }
  }

  /// Signs what the owner has approved, and returns minisign's signature file.
  package func sign(
    _ content: [UInt8], approval: Approved, trustedComment: String, _ unlocked: Unlocked
  ) throws -> String {
    // The signing key is not in `secrets`, so a wallet without payees signs even if that is damaged.
    if let secrets = approval.payees.isEmpty ? try? secrets(unlocked) : try secrets(unlocked) {
      try requirePayees(of: approval, in: secrets, unlocked)
    }
    record([(.confirmed, approval.detail)], unlocked)
    return Minisign(walletKey: unlocked.walletKey)
      .signatureFile(for: content, trustedComment: trustedComment)
  }

  private func requirePayees(of approval: Approved?, in secrets: SecretsFile, _ unlocked: Unlocked)
    throws
  {
    guard let approval, approval.payees != secrets.rulebook.payees else { return }
    _ = try rulebook(unlocked)
    throw WalletError.previewWasStale
  }
}

extension Rulebook {
  /// For any way to a secret but its signer.
  package func refusal(toRelease names: [String]) -> RuleRefusal? {
    names.first(where: Set(lockedNames).contains).map {
      RuleRefusal(of: $0, by: "--lock", "it goes only to its signer")
    }
  }
}
