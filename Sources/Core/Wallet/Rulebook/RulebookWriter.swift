import Coding
import Platform
import Sodium
import WalletFormats

extension WalletFiles {
  func rulebookCopy(in current: WalletSnapshot) -> RulebookCopy? {
    location.state.read(RulebookCopy.name, limit: RulebookCopy.sizeLimit)
      .decoded { try RulebookCopy(stored: $0, deviceKey: current.enrolment.deviceKey) }.value
  }

  func storedSpending(named name: String = SpendingRecord.name) -> ReadResult<SecretBytes> {
    location.state.read(name, limit: SpendingRecord.sizeLimit)
  }
}

/// The one writer of the rulebook's copy, and of the record of spending that goes with it.
struct RulebookWriter: LockedJob {
  static let step: String = "copying the signers and payees for previews"

  let locked: LockedWallet

  /// `rulebook` is that of the `secrets` in place. A wallet without one has no copy. If this is cut
  /// short, nothing is gained: the copy is then stale.
  func renew(_ rulebook: Rulebook, walletKey: Key) throws {
    guard !rulebook.isEmpty, let checksum = try files.secretsChecksum() else {
      return try removeCopy()
    }
    _ = try spending(under: rulebook, walletKey: walletKey)
    let current = try WalletSnapshot(reading: files)
    let copy = RulebookCopy(of: rulebook, secretsChecksum: checksum, walletKey: walletKey)
    guard files.rulebookCopy(in: current)?.plain != copy.plain else { return }
    try state.replace(RulebookCopy.name, with: copy.stored(deviceKey: current.enrolment.deviceKey))
  }

  func removeCopy() throws {
    if try Path.kind(of: state.readOnly.path(of: RulebookCopy.name)) != nil {
      try state.remove(RulebookCopy.name)
    }
  }

  /// The record as it stands now. If it is lost, or dated ahead, the day that follows from that starts
  /// here, and so is saved.
  func spending(under rulebook: Rulebook, walletKey: Key) throws -> SpendingRecord {
    let (limited, now) = (rulebook.namesWithDailyLimit, wallet.clock.date)
    try settleStagedSpending(walletKey: walletKey)
    let stored = try read(SpendingRecord.name, walletKey: walletKey)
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

  /// Before the commit of a rotation, so that the record opens whichever key a crash leaves in force.
  func stageSpending(under newKey: Key, insteadOf oldKey: Key) throws {
    try settleStagedSpending(walletKey: oldKey)
    guard let record = try read(SpendingRecord.name, walletKey: oldKey) else { return }
    try state.replace(SpendingRecord.stagedName, with: record.stored(walletKey: newKey))
  }

  /// Installs what was staged for this key, and removes what was for a commit that never came.
  func settleStagedSpending(walletKey: Key) throws {
    guard try Path.kind(of: state.readOnly.path(of: SpendingRecord.stagedName)) != nil else {
      return
    }
    guard try read(SpendingRecord.stagedName, walletKey: walletKey) != nil else {
      return try state.remove(SpendingRecord.stagedName)
    }
    try state.install(SpendingRecord.stagedName, as: SpendingRecord.name)
  }

  private func read(_ name: String, walletKey: Key) throws -> SpendingRecord? {
    try files.storedSpending(named: name).decoded {
      try SpendingRecord(stored: $0, walletKey: walletKey)
    }
    .valueUnlessLost()
  }

  func save(_ spending: SpendingRecord, walletKey: Key) throws {
    try state.replace(SpendingRecord.name, with: spending.stored(walletKey: walletKey))
  }
}
