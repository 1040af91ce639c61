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
    var wallet = try openLocked(after: unlocked)
    wallet.enrolment.fingerprint = Fingerprint(isEnabled: enabled, misses: 0)
    try save(wallet.enrolment)
  }

  /// Counts a miss before the scan, as a PIN check does. The lock is free during the scan.
  package func checkFingerprint(scan: () -> Fingerprint.Outcome) throws -> Fingerprint.Outcome {
    var refusal: Fingerprint.Outcome?
    try changeFingerprintMisses { fingerprint in
      refusal = !fingerprint.isEnabled ? .disabled : fingerprint.isSuspended ? .suspended : nil
      return fingerprint.misses + (refusal == nil ? 1 : 0)
    }
    if let refusal { return refusal }
    var outcome = scan()
    guard outcome != .miss else { return outcome }
    try changeFingerprintMisses { fingerprint in
      if !fingerprint.isEnabled { outcome = .disabled }
      return outcome == .match ? 0 : max(0, fingerprint.misses - 1)
    }
    return outcome
  }

  private func changeFingerprintMisses(_ change: (Fingerprint) -> Int) throws {
    var wallet = try openLocked()
    let status = try wallet.standing().status
    guard status.state != .blocked else { throw WalletError.refused(status) }
    try wallet.setFingerprintMisses(change(status.fingerprint))
  }
}

extension OpenWallet {
  mutating func setFingerprintMisses(_ misses: Int) throws {
    guard misses != enrolment.fingerprint.misses else { return }
    enrolment.fingerprint.misses = misses
    try wallet.save(enrolment)
  }
}
