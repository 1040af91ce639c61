import Lockout

/// A fingerprint answers yes or no and holds no key, so it never yields an `Unlocked`.
package struct Fingerprint: Equatable, Sendable {
  package static let missLimit: Int = 5
  static let off: Fingerprint = Fingerprint(isEnabled: false, misses: 0)

  package enum Outcome: Equatable {
    case match, miss, disabled, suspended
    /// No finger was compared, for the reason given.
    case noScan(String)
  }

  package var isEnabled: Bool
  var misses: Int

  package var isSuspended: Bool { misses >= Fingerprint.missLimit }
}

extension Wallet {
  package func setFingerprint(enabled: Bool, _ unlocked: Unlocked) throws {
    try withLock { locked in
      var enrolment = try locked.open(after: unlocked).enrolment
      try locked.store.setFingerprint(Fingerprint(isEnabled: enabled, misses: 0), in: &enrolment)
    }
  }

  /// Counts a miss before the scan, as a PIN check does. The lock is free during the scan.
  package func checkFingerprint(scan: () -> Fingerprint.Outcome) throws -> Fingerprint.Outcome {
    if let refusal = try countScanAsMiss() { return refusal }
    let outcome = scan()
    return outcome == .miss ? outcome : try takeBackMiss(after: outcome)
  }

  /// Returns why there will be no scan, if there will be none.
  private func countScanAsMiss() throws -> Fingerprint.Outcome? {
    try withLock { locked in
      var current = try locked.openUnlessBlocked()
      let fingerprint = current.enrolment.fingerprint
      if !fingerprint.isEnabled { return .disabled }
      if fingerprint.isSuspended { return .suspended }
      try locked.setFingerprintMisses(fingerprint.misses + 1, in: &current)
      return nil
    }
  }

  /// A match clears all misses. A scan that never happened takes back only its own.
  private func takeBackMiss(after outcome: Fingerprint.Outcome) throws -> Fingerprint.Outcome {
    try withLock { locked in
      var current = try locked.openUnlessBlocked()
      let fingerprint = current.enrolment.fingerprint
      // It may have been turned off during the scan.
      let result = fingerprint.isEnabled ? outcome : .disabled
      let misses = result == .match ? 0 : max(0, fingerprint.misses - 1)
      try locked.setFingerprintMisses(misses, in: &current)
      return result
    }
  }
}

extension LockedWallet {
  func setFingerprintMisses(_ misses: Int, in current: inout WalletSnapshot) throws {
    var fingerprint = current.enrolment.fingerprint
    fingerprint.misses = misses
    try store.setFingerprint(fingerprint, in: &current.enrolment)
  }

  fileprivate func openUnlessBlocked() throws -> WalletSnapshot {
    let current = try open()
    let standing = try reconcileCounts(of: current)
    guard standing.state != .blocked else { throw WalletError.refused(current.status(standing)) }
    return current
  }
}
