import Platform

/// How a wallet that is set up and undamaged stands.
package struct Status: Sendable {
  package enum State: Equatable, Sendable {
    case ready
    case waiting(nanoseconds: Int)
    case blocked
  }

  package let state: State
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
  /// Never waits for the lock and destroys nothing. If `healing` and the lock is free, it saves a
  /// rebuilt record, so that polling sees the wait fall.
  package func status(healing: Bool = true) throws -> Status {
    if healing, let lock = try? FileLock(in: state, waiting: false) {
      do {
        return try open(lock: lock).standing().status
      } catch is SystemError {
        // A full disk need not keep us from reporting.
      }
    }
    return try open(lock: nil).standing().status
  }

  /// For a caller that has seen the wallet blocked and so will not offer a PIN, as `check` would.
  package func finishBlock() {
    orWarn("blocking") {
      var wallet = try openLocked()
      if try wallet.standing().status.state == .blocked { try wallet.finishBlock() }
    }
  }
}
