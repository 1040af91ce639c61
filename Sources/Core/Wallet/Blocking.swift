import Backend
import Lockout
import Platform

extension Wallet {
  /// `check` completes a block that a crash cut short. This does the same for a caller that has seen
  /// the wallet blocked, and so will not offer a PIN.
  package func resumeBlock() {
    warnIfFails("blocking") {
      try withLock { locked in
        var current = try locked.open()
        guard try locked.reconcileCounts(of: current).state == .blocked else { return }
        try locked.resumeBlock(&current)
      }
    }
  }
}

extension LockedWallet {
  /// Each step can be repeated, and the last one records that all are done.
  func block(_ current: inout WalletSnapshot, wiping: Bool) throws {
    if wiping { try eraseSecrets() }
    do {
      try backend(for: current.settings).block(current.enrolment.handle)
    } catch let error as BackendError where error.kind == .lost {
      // The backend has lost the enrolment, so the share is gone already.
    }
    try store.markBlocked(&current.enrolment)
  }

  /// Completes a block that a crash cut short.
  func resumeBlock(_ current: inout WalletSnapshot) throws {
    guard !current.enrolment.isBlocked else { return }
    try block(&current, wiping: try isWipeOwed(current))
  }

  /// Whether a crash came between the last wrong PIN and its wipe.
  func isWipeOwed(_ current: WalletSnapshot) throws -> Bool {
    guard let stored = try current.readLockout(in: files), !stored.wipeStamp.isEmpty else {
      return false
    }
    let tally = try backend(for: current.settings).count(current.enrolment.handle)
    let event = LockoutRules.Event.blockResumes(backend: tally, secretsStamp: files.secretsStamp)
    return current.rules.decide(event, stored: stored, at: try wallet.clock.now()).wipes
  }

  /// Covers the draft of an unfinished write, and copies that were moved aside.
  private func eraseSecrets() throws {
    let movedAside = try data.readOnly.names().filter {
      $0.hasPrefix(SecretsFile.name + ".damaged-")
    }
    for name in movedAside + [SecretsFile.name] { try data.remove(name) }
  }
}
