import JSONOutput
import Rules
import Sodium
import Transaction
import WalletFormats

/// A transaction that was shown, and for which the PIN was then given.
package struct Consent {
  let preview: Preview
  /// The signers and payees that the preview went by.
  let rulebook: Rulebook
  let hasTypedYes: Bool
  /// For the ledger.
  package var memo: String?

  package init(to preview: Preview, under rulebook: Rulebook, hasTypedYes: Bool = false) {
    self.preview = preview
    self.rulebook = rulebook
    self.hasTypedYes = hasTypedYes
  }

  fileprivate func event() throws -> (kind: Event.Kind, detail: Event.Detail) {
    let fields = try JSON.object(preview.historyFields).encoded()
    return (.confirmed, Event.Detail(preview.historyDetail, fields: fields))
  }
}

/// What has passed the gate.
package struct Handout {
  /// Secrets in the order in which they were asked for, or an approval's signature.
  package let values: [SecretBytes]
  fileprivate var events: [Event] = []
  /// The id of its record in the ledger.
  fileprivate var paymentID: UInt128?
}

/// No other module can reach a secret's value or the signing key, so whatever a right PIN or a finger
/// lets out of the wallet passes here, and is recorded.
package struct Gate: WalletJob {
  package enum Request {
    /// `to` is for the history: a program, or standard output.
    case secrets([String], to: String)
    /// The way to a secret that rules bind.
    case payment(signer: String, Consent)
    /// For a built-in signer that is about to be set, to see whether the secret opens its file.
    /// `replacing` is the signer that the prompt went by.
    case trial(Signer, replacing: Signer?, Recovery?)
    /// It yields minisign's signature file.
    case approval(Consent, trustedComment: String)
  }

  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// The PIN's one entrance. It goes by the true rules, whatever a preview or a prompt went by. If any part
  /// cannot be had, nothing is handed out or recorded as handed out.
  package func pass(_ request: Request, _ unlocked: Unlocked) throws -> Handout {
    try wallet.withLock { locked in
      _ = try locked.open(after: unlocked)
      let secrets = try Secrets(of: wallet, unlocked).read()
      let (log, key) = (HistoryLog(locked: locked), unlocked.walletKey)
      guard request.wentBy(secrets.rulebook) else {
        try RulebookWriter(locked: locked).renew(secrets.rulebook, walletKey: key)
        throw WalletError.previewWasStale
      }
      do {
        var handout = try Keeper(locked: locked, secrets: secrets, unlocked: unlocked).grant(
          request)
        handout.events = log.record(try request.events(under: secrets.rulebook), walletKey: key)
        return handout
      } catch let refusal as SignerRefusal {
        log.record([(.refused, Event.Detail(refusal.summary))], walletKey: key)
        throw refusal
      }
    }
  }

  /// A finger holds the keys of its secrets and no others, so there is no rule to ask. Nil if one of these
  /// takes the PIN.
  package func pass(secrets names: [String], to whom: String, _ touched: Touched) throws -> Handout?
  {
    try wallet.withLock { locked in
      let enrolment = try locked.open().enrolment
      guard enrolment.id == touched.enrolmentID, !enrolment.isBlocked,
        let values = try files.storedSecrets().decoded({
          try touched.reach.values(named: names, in: $0)
        }).requireSecrets()
      else { return nil }
      let events = names.map {
        Event(release: "'\($0)' to \(whom), for a finger", at: clock.date, by: touched.reach)
      }
      HistoryLog(locked: locked).update { history, _ in
        for event in events { history.add(event) }
      }
      return Handout(values: values, events: events)
    }
  }

  /// Tells the ledger how a payment's signer has ended.
  package func noteOutcome(
    of handout: Handout, isSigned: Bool, transactionID: String? = nil, _ unlocked: Unlocked
  ) {
    guard let id = handout.paymentID else { return }
    wallet.warnIfFails("noting in the ledger how the signer ended") {
      try wallet.withLock { locked in
        // A PIN change since does no harm, and a rotation would leave a record that never opens.
        guard try locked.open().keys.belongs(to: unlocked.walletKey) else {
          throw WalletError.changedMeanwhile
        }
        try LedgerWriter(locked: locked).append(
          .outcome(payment: id, isSigned: isSigned, transactionID: transactionID),
          walletKey: unlocked.walletKey)
      }
    }
  }

  /// For secrets of which no byte reached anybody. They are recorded first, since a process that has
  /// become another program cannot write afterwards.
  package func takeBack(_ handout: Handout) {
    wallet.warnIfFails("correcting the history") {
      try wallet.withLock { locked in
        HistoryLog(locked: locked).update { history, _ in
          history.takeBack(handout.events.filter(\.kind.isRelease))
        }
      }
    }
  }
}

extension Gate.Request {
  /// Whether what the owner was shown is true of this rulebook.
  fileprivate func wentBy(_ rulebook: Rulebook) -> Bool {
    switch self {
    case .secrets: true
    case .payment(_, let consent): consent.rulebook.stored == rulebook.stored
    case .trial(let signer, let shown, _): rulebook[signer: signer.name] == shown
    // Only the payees show whose look-alike an address is.
    case .approval(let consent, _): consent.rulebook.payees == rulebook.payees
    }
  }

  fileprivate func events(under rulebook: Rulebook) throws -> [(
    kind: Event.Kind, detail: Event.Detail
  )] {
    switch self {
    case .secrets(let names, let whom): names.map { (.released, "'\($0)' to \(whom)") }
    case .payment(let name, let consent):
      [try consent.event(), (.released, "'\(name)' to \(rulebook[signer: name]?.program ?? "")")]
    case .trial(let signer, _, _): [(.released, "'\(signer.name)' to \(signer.program), to try it")]
    case .approval(let consent, _): [try consent.event()]
    }
  }
}

/// Holds a request to the rules, and fetches what it asks for.
private struct Keeper: LockedJob {
  let locked: LockedWallet
  let secrets: SecretsFile
  let unlocked: Unlocked

  func grant(_ request: Gate.Request) throws -> Handout {
    switch request {
    case .secrets(let names, _):
      if let refusal = secrets.rulebook.refusal(toRelease: names) { throw refusal }
      return Handout(values: try names.map(secrets.value))
    case .payment(let name, let consent):
      guard let signer = secrets.rulebook[signer: name] else {
        throw Rulebook.Failure.unknownSigner
      }
      let value = try secrets.value(named: name)
      let (ledger, key) = (LedgerWriter(locked: locked), unlocked.walletKey)
      try Payments(of: wallet).refuseIfFull()
      wallet.warnIfFails(LedgerWriter.step) { try ledger.adopt(walletKey: key) }
      try judgeAndSpend(consent, by: signer)
      let row = LedgerRow(
        of: consent.preview, by: signer, with: secrets.entries.first { $0.name == name },
        memo: consent.memo, at: wallet.clock.date)
      return Handout(values: [value], paymentID: try ledger.append(.payment(row), walletKey: key))
    case .trial(let signer, let shown, let recovery):
      let value = try secrets.value(named: signer.name)
      // The program may be any, so under a lock this takes the phrase.
      let isLocked = signer.rules.isLocked || shown?.rules.isLocked == true
      try unlocked.require(recovery, for: isLocked ? [signer.name] : [])
      return Handout(values: [value])
    case .approval(let consent, let comment):
      let file = Minisign(walletKey: unlocked.walletKey)
        .signatureFile(for: consent.preview.file.bytes, trustedComment: comment)
      return Handout(values: [SecretBytes(file.utf8)])
    }
  }

  /// What is spent is saved before anything is handed out.
  private func judgeAndSpend(_ consent: Consent, by signer: Signer) throws {
    let (writer, key, now) = (RulebookWriter(locked: locked), unlocked.walletKey, wallet.clock.date)
    let (before, preview) = (
      try writer.spending(under: secrets.rulebook, walletKey: key), consent.preview
    )
    let knownIndex = before.highestIndices[signer.name] ?? 0
    guard preview.assumedIndex <= knownIndex else {
      try writer.save(before, walletKey: key)
      throw WalletError.previewWasStale
    }
    let outflow = preview.outflow
    var spending = before
    switch Judge.decide(
      on: preview, under: signer.rules, hasPerson: consent.hasTypedYes,
      spent: spending.entries(of: signer.name, at: now))
    {
    case .refuse(let refusal): throw SignerRefusal(of: signer.name, refusal)
    case .goOn(let amounts?), .ask(_, let amounts?):
      spending.add(
        for: signer.name, digest: preview.file.digest, amounts: amounts,
        exclusion: Exclusion(of: outflow), at: now)
    case .goOn, .ask: break
    }
    // If far change that a script lets pass counted here, a little of it would clear the way for all.
    let isAccepted =
      consent.hasTypedYes && !signer.rules.allowedWarnings.contains(Caution.Code.farChange.rawValue)
    if case let index = isAccepted ? outflow.highestIndex.far : outflow.highestIndex.near,
      index > knownIndex
    {
      spending.highestIndices[signer.name] = index
    }
    if spending != before { try writer.save(spending, walletKey: key) }
  }
}
