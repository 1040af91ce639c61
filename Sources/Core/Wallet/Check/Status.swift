import Backend
import Lockout
import Platform
import WalletFormats

/// How a wallet that is set up and undamaged stands.
package struct Status: Sendable {
  package let state: LockoutState
  package let failures: Int
  package let settings: Settings
  package let fingerprint: Fingerprint
  /// Whether the enrolment is of a kind that does not keep its backend's claim.
  package let isOutdated: Bool
  /// Whether guessing offline takes the state folder too.
  package let usesDeviceKey: Bool
  /// Whether the next wrong PIN would erase the secrets.
  package let isOneFromWipe: Bool
  /// Whether wrong PINs from here to the limit would.
  package let isHeadingForWipe: Bool

  package var attemptsRemaining: Int { settings.policy.limit - failures }

  /// What the backend does and does not stop.
  package var protection: String {
    settings.backend.kind.protection(isOutdated: isOutdated, usesDeviceKey: usesDeviceKey)
  }
}

extension Status {
  /// As it will be once a new PIN is committed.
  package init(fresh settings: Settings) {
    self.init(
      state: .ready, failures: 0, settings: settings, fingerprint: .off, isOutdated: false,
      usesDeviceKey: true,
      isOneFromWipe: settings.wipesAtLimit && settings.policy.limit == 1,
      isHeadingForWipe: settings.wipesAtLimit)
  }
}

extension Wallet {
  /// Writes nothing.
  package func readOnlyStatus() throws -> Status {
    try whileSettled {
      let current = try WalletSnapshot(reading: files)
      let counts = try current.readCounts(
        in: self, from: backends.reader(for: current.settings.backend, state: location.state))
      return current.status(counts.decision)
    }
  }

  /// Never waits for a hash, and destroys nothing. If the lock is free it saves a count that had to
  /// be rebuilt, so that someone who polls sees the wait fall.
  package func reconciledStatus() throws -> Status {
    do {
      if let locked = try LockedWallet(self, waiting: .never) {
        let current = try locked.open()
        return current.status(try locked.reconcileCounts(of: current))
      }
    } catch is SystemError {
      // A full or read-only disk need not keep us from reporting.
    }
    return try readOnlyStatus()
  }
}
