import Backend
import Lockout
import Platform

/// A wallet whose `keys` and enrolment are loaded and belong together.
struct OpenWallet {
  let wallet: Wallet
  /// Held for as long as this value lives.
  let lock: FileLock?
  let keys: KeysFile
  var enrolment: Enrolment

  var settings: Settings { keys.settings.value }
  var policy: Policy { settings.policy }
  var tracker: Tracker { Tracker(folder: wallet.data, deviceKey: enrolment.deviceKey) }

  func backend() throws -> any Backend { try wallet.backends(settings.backend, lock) }

  /// Brings the two counts together and, with the lock, saves an entry that had to be rebuilt.
  func standing() throws -> (status: Status, entry: Tracker.Entry) {
    let blocked = (status(failures: policy.limit, wait: 0), Tracker.Entry.clear)
    if enrolment.phase == .blocked { return blocked }
    let tracker = tracker
    let loaded = try tracker.load()
    if loaded?.failures ?? 0 >= policy.limit { return blocked }
    let tally = try backend().count(enrolment.handle)
    if tally.stage != .open || tally.failures >= policy.limit { return blocked }

    let now = try wallet.clock.now()
    let entry = Tracker.Entry(reconciling: loaded, backendFailures: tally.failures, at: now)
    if lock != nil, entry != loaded {
      if loaded == nil { try wallet.data.moveAside(Tracker.fileName) }
      try tracker.save(entry)
    }
    let wait = max(entry.record.wait(under: policy, at: now), tally.wait)
    return (status(failures: entry.failures, wait: wait), entry)
  }

  /// The entry that counts one more attempt as a failure.
  func counting(after before: Tracker.Entry) throws -> Tracker.Entry {
    let failures = before.failures + 1
    return Tracker.Entry(
      Record(failures: failures, since: try wallet.clock.now()),
      // The other backends catch up with a higher count. A TPM's cannot be written.
      backendFailures: settings.backend.kind == .tpm ? before.backendFailures + 1 : failures,
      wipeStamp: settings.wipesAtLimit && failures == policy.limit ? secretsStamp : "")
  }

  func status(failures: Int, wait: Int) -> Status {
    let state: Status.State =
      failures >= policy.limit ? .blocked : wait > 0 ? .waiting(nanoseconds: wait) : .ready
    return Status(
      state: state, failures: failures, settings: settings, fingerprint: enrolment.fingerprint)
  }

  /// Each step can be repeated, and the last one records that all are done.
  mutating func block(afterWrongPin: Bool) throws {
    if afterWrongPin, settings.wipesAtLimit { try wallet.eraseSecrets() }
    do {
      try backend().block(enrolment.handle)
    } catch let error as BackendError where error.kind == .lost {
      // Then so is the share.
    }
    enrolment.phase = .blocked
    try wallet.save(enrolment)
  }

  /// Completes a block that a crash cut short.
  mutating func finishBlock() throws {
    if enrolment.phase != .blocked { try block(afterWrongPin: try isWipePending()) }
  }

  /// Only if the backend recorded the last attempt as wrong, and `secrets` is the very file that was
  /// there then. So neither a crash beside a right PIN nor a restored backup leads to a wipe.
  func isWipePending() throws -> Bool {
    guard let stamp = try tracker.load()?.wipeStamp, !stamp.isEmpty, stamp == secretsStamp else {
      return false
    }
    return try backend().count(enrolment.handle).stage == .exhausted
  }

  private var secretsStamp: String { Path.stamp(wallet.data.path(of: SecretsFile.name)) }
}
