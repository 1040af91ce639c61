import Platform
import WalletFormats

extension Wallet {
  /// Does what had to wait for a right PIN, or what earlier commands had to leave. If there is
  /// nothing, it does not take the lock.
  package func tidy(after unlocked: Unlocked) {
    warnIfFails("tidying up") {
      let hasLeftovers =
        try files.enrolments.fileNames().count > 1 || !location.duplicateStates.isEmpty
        || files.hasStagedFiles
      guard hasLeftovers || unlocked.status.isOutdated || PathHint.isDue(at: location) else {
        return
      }
      try withLock { try $0.tidy(after: unlocked) }
    }
  }
}

extension LockedWallet {
  fileprivate func tidy(after unlocked: Unlocked) throws {
    let current = try open(after: unlocked)
    let hadOutdated = try holdsOutdatedEnrolment()
    if current.enrolment.isOutdated {
      // The same PIN and settings are committed again, so this is as crash-safe as a PIN change.
      let commit = Commit(
        pin: unlocked.pin, settings: current.settings, replacing: current, unlocked)
      do { try carryOut(commit) {} } catch { wallet.warn(.notUpgraded(error)) }
    } else {
      try tidy(beside: current.enrolment)
    }
    if hadOutdated, try !holdsOutdatedEnrolment() { wallet.warn(.upgraded) }
  }

  /// Clears away what the enrolment in use has made needless.
  func tidy(beside current: Enrolment) throws {
    try abandonStaged(beside: current.seedSlot)
    try retireLeftovers(beside: current)
    try PathHint.saveIfDue(in: self)
  }

  private func holdsOutdatedEnrolment() throws -> Bool {
    try files.enrolments.all(ifUnreadable: { _ in }).contains(where: \.isOutdated)
  }
}
