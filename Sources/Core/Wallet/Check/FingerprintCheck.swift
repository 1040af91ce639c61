import Lockout
import Sodium
import WalletFormats

extension Wallet {
  package func setFingerprint(enabled: Bool, _ unlocked: Unlocked) throws {
    try withLock { locked in
      var enrolment = try locked.open(after: unlocked).enrolment
      let on = Fingerprint.on(for: enrolment.id, walletKey: unlocked.walletKey)
      try locked.store.setFingerprint(enabled ? on : .off, in: &enrolment)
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
  /// At a right PIN: clears the misses, and tells the owner of an "on" that is not known to be theirs.
  func reviewFingerprint(in current: inout WalletSnapshot, walletKey: Key) throws {
    let (fingerprint, id) = (current.enrolment.fingerprint, current.enrolment.id)
    var reviewed = fingerprint.carried(to: id, walletKey: walletKey)
    if fingerprint.isEnabled, !fingerprint.isOwnersChoice(in: id, walletKey: walletKey) {
      if !fingerprint.predatesTags { reviewed = .off }
      wallet.warn(fingerprint.predatesTags ? .fingerprintUnconfirmed : .fingerprintPlanted)
    }
    try store.setFingerprint(reviewed, in: &current.enrolment)
  }

  fileprivate func setFingerprintMisses(_ misses: Int, in current: inout WalletSnapshot) throws {
    var fingerprint = current.enrolment.fingerprint
    fingerprint.misses = misses
    try store.setFingerprint(fingerprint, in: &current.enrolment)
  }

  fileprivate func openUnlessBlocked() throws -> WalletSnapshot {
    let current = try open()
    let counts = try reconcileCounts(of: current)
    guard counts.state != .blocked else { throw WalletError.refused(current.status(counts)) }
    return current
  }
}
