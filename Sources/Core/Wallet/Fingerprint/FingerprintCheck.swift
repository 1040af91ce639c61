import Lockout
import Sodium
import WalletFormats

/// Counts the scans of a finger, which answers only yes or no.
package struct FingerprintCheck: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  package func set(enabled: Bool, _ unlocked: Unlocked) throws {
    try wallet.withLock { locked in
      var current = try locked.open(after: unlocked)
      let (id, key) = (current.enrolment.id, unlocked.walletKey)
      if !enabled { try FingerReachWriter(locked: locked).end(in: current) }
      let fingers = current.enrolment.fingerprint.ownersFingers(in: id, walletKey: key)
      try locked.store.setFingerprint(
        enabled ? .on(for: id, unlockingWith: fingers, walletKey: key) : .off,
        in: &current.enrolment)
    }
  }

  /// Counts a miss before the scan, as a PIN check does. The lock is free during the scan.
  package func run(scan: () -> Fingerprint.Outcome) throws -> Fingerprint.Outcome {
    if let refusal = try countScanAsMiss() { return refusal }
    let outcome = scan()
    return outcome == .miss ? outcome : try takeBackMiss(after: outcome)
  }

  /// Returns why there will be no scan, if there will be none.
  private func countScanAsMiss() throws -> Fingerprint.Outcome? {
    try wallet.withLock { locked in
      var current = try openUnlessBlocked(locked)
      let fingerprint = current.enrolment.fingerprint
      if !fingerprint.isEnabled { return .disabled }
      if fingerprint.isSuspended { return .suspended }
      try setMisses(fingerprint.misses + 1, in: &current, locked)
      return nil
    }
  }

  /// A match clears all misses. A scan that never happened takes back only its own.
  private func takeBackMiss(after outcome: Fingerprint.Outcome) throws -> Fingerprint.Outcome {
    try wallet.withLock { locked in
      var current = try openUnlessBlocked(locked)
      let fingerprint = current.enrolment.fingerprint
      // It may have been turned off during the scan.
      let result = fingerprint.isEnabled ? outcome : .disabled
      let misses = result == .match ? 0 : max(0, fingerprint.misses - 1)
      try setMisses(misses, in: &current, locked)
      return result
    }
  }

  private func setMisses(_ misses: Int, in current: inout WalletSnapshot, _ locked: LockedWallet)
    throws
  {
    var fingerprint = current.enrolment.fingerprint
    fingerprint.misses = misses
    try locked.store.setFingerprint(fingerprint, in: &current.enrolment)
  }

  private func openUnlessBlocked(_ locked: LockedWallet) throws -> WalletSnapshot {
    let current = try locked.open()
    let counts = try Counts(locked: locked).reconcile(of: current)
    guard counts.state != .blocked else { throw WalletError.refused(current.status(counts)) }
    return current
  }
}
