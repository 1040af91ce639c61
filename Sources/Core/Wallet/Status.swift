import Lockout
import Platform

/// How a wallet that is set up and undamaged stands.
package struct Status: Sendable {
  package let state: LockoutState
  package let failures: Int
  package let settings: Settings
  package let fingerprint: Fingerprint

  package var attemptsRemaining: Int { settings.policy.limit - failures }
}

extension Status {
  /// As it will be once a new PIN is committed.
  package init(fresh settings: Settings) {
    self.init(state: .ready, failures: 0, settings: settings, fingerprint: .off)
  }
}

extension Wallet {
  /// Takes no lock and writes nothing.
  package func readOnlyStatus() throws -> Status {
    let current = try snapshot()
    let counts = try current.readCounts(in: self) {
      try backends.reader(for: current.settings.backend)
    }
    return current.status(counts.decision)
  }

  /// Never waits for the lock, and destroys nothing. If the lock is free it saves a count that had to
  /// be rebuilt, so that someone who polls sees the wait fall.
  package func reconciledStatus() throws -> Status {
    do {
      if let lock = try FileLock(in: location.state, waiting: false) {
        let locked = LockedWallet(self, lock: lock)
        let current = try locked.open()
        return current.status(try locked.reconcileCounts(of: current))
      }
    } catch is SystemError {
      // A full or read-only disk need not keep us from reporting.
    }
    return try readOnlyStatus()
  }
}
