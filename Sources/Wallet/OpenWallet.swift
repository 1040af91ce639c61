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

  /// Brings the two counts together and, with the lock, saves a record that had to be rebuilt.
  func standing() throws -> (status: Status, record: Record) {
    let blocked = (status(failures: policy.limit, wait: 0), Record.clear)
    if enrolment.phase == .blocked { return blocked }
    let tracker = tracker
    let loaded = try tracker.load()
    if loaded?.failures ?? 0 >= policy.limit { return blocked }
    let tally = try backend().count(enrolment.handle)
    // Nothing is rebuilt at the limit: `finishBlock` must see what this data folder witnessed.
    if tally.stage != .open || tally.failures >= policy.limit { return blocked }

    let now = try wallet.clock.now()
    let record = Tracker.reconcile(loaded, backendFailures: tally.failures, at: now)
    if lock != nil, record != loaded { try tracker.save(record, replacing: loaded) }
    let wait = max(record.wait(under: policy, at: now), tally.wait)
    return (status(failures: record.failures, wait: wait), record)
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

  /// Completes a block that a crash cut short. A wipe is pending only if this very data folder
  /// counted the last attempt and the backend recorded it as wrong. So neither a crash beside a
  /// right PIN nor a restored backup leads to one.
  mutating func finishBlock() throws {
    guard enrolment.phase != .blocked else { return }
    var isWipePending = false
    if settings.wipesAtLimit, try tracker.load()?.failures ?? 0 >= policy.limit {
      isWipePending = try backend().count(enrolment.handle).stage == .exhausted
    }
    try block(afterWrongPin: isWipePending)
  }
}
