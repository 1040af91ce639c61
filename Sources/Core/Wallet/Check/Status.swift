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
  package let isUnsafe: Bool
  /// Whether guessing offline takes the state folder too.
  package let usesDeviceKey: Bool
  /// Whether a TPM holds its share.
  package let isInChip: Bool
  /// Whether the next wrong PIN would erase the secrets.
  package let isOneFromWipe: Bool
  /// Whether wrong PINs from here to the limit would.
  package let isHeadingForWipe: Bool

  package var attemptsRemaining: Int { settings.policy.limit - failures }

  /// What the backend does and does not stop.
  package var protection: String {
    settings.backend.kind.protection(
      isUnsafe: isUnsafe, usesDeviceKey: usesDeviceKey, isInChip: isInChip)
  }
}

extension Status {
  /// As it will be once a new PIN is committed.
  package init(fresh settings: Settings) {
    self.init(
      state: .ready, failures: 0, settings: settings, fingerprint: .off, isUnsafe: false,
      usesDeviceKey: true, isInChip: false,
      isOneFromWipe: settings.wipesAtLimit && settings.policy.limit == 1,
      isHeadingForWipe: settings.wipesAtLimit)
  }

  /// Writes nothing.
  package init(readOnly wallet: Wallet) throws {
    self = try wallet.betweenSteps {
      let current = try WalletSnapshot(reading: wallet.files)
      let backend = wallet.backends.reader(
        for: current.settings.backend, state: wallet.location.state)
      return current.status(try current.readCounts(in: wallet, from: backend).decision)
    }
  }

  /// Never waits for a hash, and destroys nothing. If the lock is free it saves a count that had to
  /// be rebuilt, so that someone who polls sees the wait fall.
  package init(of wallet: Wallet) throws {
    do {
      if let locked = try LockedWallet(wallet, waiting: .never) {
        let current = try locked.open()
        self = current.status(try Counts(locked: locked).reconcile(of: current))
        return
      }
    } catch is SystemError {
      // A full or read-only disk need not keep us from reporting.
    }
    self = try Status(readOnly: wallet)
  }
}
