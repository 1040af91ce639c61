import JSONOutput
import Rules
import Sodium
import Transaction
import WalletFormats

/// A transaction that was shown, and for which the PIN was then given.
package struct Approved {
  let preview: Preview
  /// The signers and payees that the preview went by.
  let rulebook: Rulebook
  let hasTypedYes: Bool

  package init(_ preview: Preview, under rulebook: Rulebook, hasTypedYes: Bool = false) {
    self.preview = preview
    self.rulebook = rulebook
    self.hasTypedYes = hasTypedYes
  }

  fileprivate func event() throws -> (kind: Event.Kind, detail: Event.Detail) {
    let fields = try JSON.object(preview.historyFields).encoded()
    return (.confirmed, Event.Detail(preview.historyDetail, fields: fields))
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

  package init(_ names: [String], to recipient: Recipient) {
    self.names = names
    self.recipient = recipient
  }

  fileprivate var events: [(kind: Event.Kind, detail: Event.Detail)] {
    let whom: String =
      switch recipient {
      case .standardOutput: "standard output"
      case .program(let name): name
      }
    return names.map { (.released, "'\($0)' to \(whom)") }
  }
}

/// Secrets that have passed the gate.
package struct Released {
  /// In the order of their names.
  package let values: [SecretBytes]
  fileprivate let events: [Event]
}

/// The one gate. No other module can reach a secret's value or the signing key, so whatever a right
/// PIN lets out of the wallet passes here, and is recorded.
extension Wallet {
  /// If one cannot be had, none is released or recorded as released.
  package func release(_ request: Release, _ unlocked: Unlocked) throws -> Released {
    let secrets = try secrets(unlocked)
    if let refusal = secrets.rulebook.refusal(toRelease: request.names) {
      record([(.refused, Event.Detail(refusal.summary))], unlocked)
      throw refusal
    }
    let values = try request.names.map(secrets.value)
    return Released(values: values, events: record(request.events, unlocked))
  }

  /// The way to a secret that rules bind. It judges anew, by the true rules and the true spending, and
  /// saves what is spent before anything is released.
  package func release(toSigner name: String, for approved: Approved, _ unlocked: Unlocked) throws
    -> Released
  {
    try withLock { locked in
      let current = try locked.open(after: unlocked)
      let (secrets, key, now) = (try secrets(unlocked), unlocked.walletKey, clock.date)
      guard secrets.rulebook.stored == approved.rulebook.stored else {
        try locked.renewCopy(of: secrets.rulebook, in: current, walletKey: key)
        throw WalletError.previewWasStale
      }
      guard let signer = secrets.rulebook[signer: name] else {
        throw Rulebook.Failure.unknownSigner
      }
      let value = try secrets.value(named: name)
      let events = [try approved.event()] + Release([name], to: .program(signer.program)).events
      var spending = try locked.spending(under: secrets.rulebook, walletKey: key)
      switch Judge.decide(
        on: approved.preview, under: signer.rules, hasPerson: approved.hasTypedYes,
        spent: spending.entries(of: name, at: now))
      {
      case .refuse(let refusal):
        let refusal = SignerRefusal(of: name, refusal)
        locked.record([(.refused, Event.Detail(refusal.summary))], walletKey: key)
        throw refusal
      case .goOn(let amounts?), .ask(_, let amounts?):
        spending.add(for: name, digest: approved.preview.file.digest, amounts: amounts, at: now)
        try locked.save(spending, walletKey: key)
      case .goOn, .ask: break
      }
      return Released(values: [value], events: locked.record(events, walletKey: key))
    }
  }

  /// For a built-in signer that is about to be set, to see whether the secret opens its file. The program
  /// may be any, so under a lock this takes the phrase. `shown` is the signer that the prompt went by.
  package func release(
    toTry signer: Signer, replacing shown: Signer?, _ unlocked: Unlocked, _ recovery: Recovery?
  ) throws -> Released {
    let secrets = try secrets(unlocked)
    guard secrets.rulebook[signer: signer.name] == shown else { try renewStaleCopy(unlocked) }
    let value = try secrets.value(named: signer.name)
    let isLocked = signer.rules.isLocked || shown?.rules.isLocked == true
    try unlocked.require(recovery, for: isLocked ? [signer.name] : [])
    let request = Release([signer.name], to: .program(signer.program + ", to try it"))
    return Released(values: [value], events: record(request.events, unlocked))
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
  package func sign(_ approved: Approved, trustedComment: String, _ unlocked: Unlocked) throws
    -> String
  {
    // The signing key is not in `secrets`, but only that file shows whose look-alike an address is.
    guard try secrets(unlocked).rulebook.payees == approved.rulebook.payees else {
      try renewStaleCopy(unlocked)
    }
    record([try approved.event()], unlocked)
    return Minisign(walletKey: unlocked.walletKey)
      .signatureFile(for: approved.preview.file.bytes, trustedComment: trustedComment)
  }
}
