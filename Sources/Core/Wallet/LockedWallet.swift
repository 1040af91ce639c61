import Backend
import Lockout
import Platform
import Sodium

/// A wallet whose lock this process holds. Every write and every attempt goes through one.
struct LockedWallet {
  let wallet: Wallet
  let data: LockedFolder
  let state: LockedFolder
  private let lock: FileLock

  init(_ wallet: Wallet, lock: FileLock) {
    self.wallet = wallet
    self.lock = lock
    data = LockedFolder(wallet.location.data, guardedBy: lock)
    state = LockedFolder(wallet.location.state, guardedBy: lock)
  }

  var files: WalletFiles { wallet.files }
  var store: EnrolmentStore { EnrolmentStore(folder: state, enrolments: files.enrolments) }

  func backend(for settings: Settings) throws -> any Backend {
    try wallet.backends.backend(for: settings.backend, holding: lock)
  }

  /// Reads the wallet, and finishes a commit that a crash cut short.
  func open() throws -> WalletSnapshot {
    var current = try WalletSnapshot(reading: files)
    if current.enrolment.isPending { try finishCommit(&current) }
    return current
  }

  /// For a change that a PIN check has allowed. The lock was free in between, so another process
  /// may have changed the PIN or blocked the wallet.
  func open(after unlocked: Unlocked) throws -> WalletSnapshot {
    let current = try open()
    guard current.enrolment.id == unlocked.enrolmentID, !current.enrolment.isBlocked else {
      throw WalletError.changedMeanwhile
    }
    return current
  }

  /// Brings the two counts together, and saves pinctl's own if it had to be rebuilt.
  func reconcileCounts(of current: WalletSnapshot) throws -> LockoutRules.Decision {
    let (stored, decision) = try current.readCounts(in: wallet) {
      try backend(for: current.settings)
    }
    if let entry = decision.entry, entry != stored {
      if stored == nil { try data.moveAside(LockoutFile.name) }
      try save(entry, of: current)
    }
    return decision
  }

  func save(_ entry: LockoutEntry, of current: WalletSnapshot) throws {
    try data.replace(LockoutFile.name, with: current.enrolment.lockoutFile.encode(entry))
  }

  func save(_ secrets: SecretsFile) throws {
    try data.replace(SecretsFile.name, with: secrets.stored)
  }
}
