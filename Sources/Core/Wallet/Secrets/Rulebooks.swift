import Coding
import Platform
import Rules
import Sodium
import WalletFormats

/// Signers and payees, and what has been spent.
extension Wallet {
  /// For before the PIN. Nil if it is missing or stale, or the wallet cannot be read: the PIN will then
  /// either renew it or say what is wrong.
  package func rulebookCopy() -> RulebookCopy? {
    guard Path.isFile(location.state.path(of: RulebookCopy.name)),
      let copy = (try? snapshot()).flatMap(files.rulebookCopy),
      copy.secretsChecksum == (try? files.secretsChecksum())
    else { return nil }
    return copy
  }

  /// The copy's signers and payees, or none if the wallet has none. Nil if only the PIN can tell.
  package func rulebookBeforePin() -> Rulebook? {
    if let copy = rulebookCopy() { return copy.rulebook }
    do {
      guard try exists() else { return Rulebook() }
      let head = try location.data.open(DataFile.secrets.name)?
        .bytes(at: 0, count: SecretsFile.headSize)
      let hasRulebook =
        try SecretsFile.hasRulebook(head: head ?? [])
        ?? Path.isFile(location.state.path(of: RulebookCopy.name))
      return hasRulebook ? nil : Rulebook()
    } catch {
      return nil
    }
  }

  /// For before the PIN too. Nil if the record must first be put right, which takes the PIN.
  package func spent(by signer: Signer, in copy: RulebookCopy) -> [SpendingRecord.Entry]? {
    guard !signer.rules.maxPerDay.isEmpty else { return [] }
    let record = files.storedSpending()
      .decoded { try SpendingRecord(uncheckedFrom: $0, keyBeforePin: copy.keyBeforePin) }.value
    let now = clock.date
    return record?.isAhead(of: now) == false ? record?.entries(of: signer.name, at: now) : nil
  }

  /// Spares the owner a PIN that the gate would refuse anyway.
  package func refuseIfKnownAsBound(_ names: [String]) throws {
    guard let copy = rulebookCopy(), let refusal = copy.rulebook.refusal(toRelease: names) else {
      return
    }
    record(refusal, by: copy)
    throw refusal
  }

  /// The true one, with what each signer has spent within a day. It renews a stale copy.
  package func rulebook(_ unlocked: Unlocked) throws -> (
    rulebook: Rulebook, spent: (Signer) -> [SpendingRecord.Entry]
  ) {
    try withLock { locked in
      let current = try locked.open(after: unlocked)
      let (rulebook, key, now) = (try secrets(unlocked).rulebook, unlocked.walletKey, clock.date)
      try locked.renewCopy(of: rulebook, in: current, walletKey: key)
      let record = try locked.spending(under: rulebook, walletKey: key)
      return (rulebook, { record.entries(of: $0.name, at: now) })
    }
  }

  /// For a PIN that was given on the word of a copy which turns out to be untrue.
  func renewStaleCopy(_ unlocked: Unlocked) throws -> Never {
    _ = try rulebook(unlocked)
    throw WalletError.previewWasStale
  }

  /// `shown` is the signer that the prompt went by. `detail` goes into the history.
  package func set(
    _ signer: Signer, replacing shown: Signer?, detail: String, _ unlocked: Unlocked,
    _ recovery: Recovery?
  ) throws {
    do {
      try changeSecrets(unlocked, recovery) { secrets in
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
      try renewStaleCopy(unlocked)
    }
  }

  package func removeSigner(_ name: String, _ unlocked: Unlocked, _ recovery: Recovery?) throws {
    try changeSecrets(unlocked, recovery) { secrets in
      let rules = secrets.rulebook[signer: name]?.rules.options ?? []
      try secrets.rulebook.removeSigner(name)
      let dropped = rules.isEmpty ? "" : ", which drops " + rules.joined(separator: " ")
      return [(.signerRemoved, "'\(name)'\(dropped)")]
    }
  }

  package func add(_ payee: Payee, _ unlocked: Unlocked, _ recovery: Recovery?) throws {
    try changeSecrets(unlocked, recovery) { secrets in
      try secrets.rulebook.add(payee)
      return [(.payeeAdded, "'\(payee.name)' \(payee.address)")]
    }
  }

  package func removePayee(_ name: String, _ unlocked: Unlocked) throws {
    try changeSecrets(unlocked, nil) { secrets in
      let address = secrets.rulebook.payees.first { $0.name == name }?.address ?? ""
      try secrets.rulebook.removePayee(name)
      return [(.payeeRemoved, "'\(name)' \(address)")]
    }
  }
}

extension WalletFiles {
  fileprivate func rulebookCopy(in current: WalletSnapshot) -> RulebookCopy? {
    location.state.read(RulebookCopy.name, limit: RulebookCopy.sizeLimit)
      .decoded { try RulebookCopy(stored: $0, deviceKey: current.enrolment.deviceKey) }.value
  }

  fileprivate func storedSpending() -> ReadResult<SecretBytes> {
    location.state.read(SpendingRecord.name, limit: SpendingRecord.sizeLimit)
  }
}

extension LockedWallet {
  static let copyingStep: String = "copying the signers and payees for previews"

  /// `rulebook` is that of the `secrets` in place. A wallet without one has no copy.
  func renewCopy(of rulebook: Rulebook, in current: WalletSnapshot, walletKey: Key) throws {
    guard !rulebook.isEmpty, let checksum = try files.secretsChecksum() else {
      return try removeRulebookCopy()
    }
    let copy = RulebookCopy(of: rulebook, secretsChecksum: checksum, walletKey: walletKey)
    guard files.rulebookCopy(in: current)?.plain != copy.plain else { return }
    try state.replace(RulebookCopy.name, with: copy.stored(deviceKey: current.enrolment.deviceKey))
  }

  func removeRulebookCopy() throws {
    if try Path.kind(of: state.readOnly.path(of: RulebookCopy.name)) != nil {
      try state.remove(RulebookCopy.name)
    }
  }

  /// The record as it stands now. If it is lost, or dated ahead, the day that follows from that starts
  /// here, and so is saved.
  func spending(under rulebook: Rulebook, walletKey: Key) throws -> SpendingRecord {
    let (limited, now) = (rulebook.namesWithDailyLimit, wallet.clock.date)
    let stored = try files.storedSpending()
      .decoded { try SpendingRecord(stored: $0, walletKey: walletKey) }.valueUnlessLost()
    var record = stored ?? SpendingRecord()
    if stored == nil, !limited.isEmpty {
      let events = files.history().value?.events ?? []
      let latest = events.compactMap { $0.opened(walletKey)?.time }.max() ?? 0
      record = SpendingRecord(exhausting: limited, at: now, latest: latest)
      wallet.warn(.spendingRecordLost(signers: limited))
    }
    record.advance(to: now)
    if !limited.isEmpty, stored?.isAhead(of: now) != false {
      try save(record, walletKey: walletKey)
    }
    return record
  }

  func save(_ spending: SpendingRecord, walletKey: Key) throws {
    try state.replace(SpendingRecord.name, with: spending.stored(walletKey: walletKey))
  }

  /// A new enrolment has a new device key, and so needs a new copy. After a rotation the record moves
  /// to the new wallet key too. If either is cut short, nothing is gained: the copy is then stale, and
  /// the record lost.
  func renewRulebookAfterCommit(walletKey: Key) {
    // Whatever needs a `secrets` that does not open will say so.
    let stored = files.storedSecrets().decoded {
      try SecretsFile(stored: $0[...], walletKey: walletKey)
    }
    if let rulebook = stored.value?.rulebook { renewAfterCommit(rulebook, walletKey: walletKey) }
  }

  func renewAfterCommit(_ rulebook: Rulebook, walletKey: Key, formerKey: Key? = nil) {
    wallet.warnIfFails(LockedWallet.copyingStep) {
      guard !rulebook.isEmpty else { return try removeRulebookCopy() }
      if let formerKey,
        let record = try files.storedSpending()
          .decoded({ try SpendingRecord(stored: $0, walletKey: formerKey) }).valueUnlessLost()
      {
        try save(record, walletKey: walletKey)
      }
      _ = try spending(under: rulebook, walletKey: walletKey)
      try renewCopy(of: rulebook, in: try WalletSnapshot(reading: files), walletKey: walletKey)
    }
  }
}
