import Backend
import Lockout
import Platform
import Sodium
import WalletFormats

/// A wallet whose lock this process holds. Every write and every attempt goes through one.
struct LockedWallet {
  let wallet: Wallet
  let files: WalletFiles
  let data: LockedFolder
  let state: LockedFolder
  private let lock: FileLock
  /// Copies of the state folder each have a `lock` of their own, and could race on one `lockout`.
  /// Nil if there is no data folder, and so nothing to guess at.
  private let dataLock: FileLock?

  /// Nil if there is no state folder or, when not waiting, if someone else holds a lock.
  init?(_ wallet: Wallet, waiting: FileLock.Waiting, createsStateFolder: Bool = false) throws {
    let state = wallet.location.state
    guard
      let lock = try createsStateFolder
        ? FileLock(creating: state, waiting: waiting) : FileLock(in: state, waiting: waiting)
    else { return nil }
    let dataLock = try FileLock(on: wallet.location.data, waiting: waiting)
    if dataLock == nil, Path.isFolder(wallet.location.data.path) { return nil }
    self.init(wallet, at: wallet.location, lock: lock, dataLock: dataLock)
  }

  private init(_ wallet: Wallet, at location: Location, lock: FileLock, dataLock: FileLock?) {
    self.wallet = wallet
    self.lock = lock
    self.dataLock = dataLock
    files = WalletFiles(location: location)
    data = LockedFolder(location.data, guardedBy: lock)
    state = LockedFolder(location.state, guardedBy: lock)
  }

  var store: EnrolmentStore { EnrolmentStore(folder: state, enrolments: files.enrolments) }

  var duplicateStates: [LockedWallet] {
    wallet.location.duplicateStates.map {
      LockedWallet(wallet, at: $0, lock: lock, dataLock: dataLock)
    }
  }

  func backend(for settings: Settings) -> any Backend {
    wallet.backends.backend(for: settings.backend, state: state, holding: lock)
  }

  /// Runs steps between which the files tell a wrong story, such as an attempt that is counted and
  /// not yet compared. Until they are done, interrupts wait, and so do readers.
  func settling<Result>(_ steps: () throws -> Result) throws -> Result {
    let settleLock = try FileLock(on: state.readOnly, waiting: wallet.waiting)
    return try withExtendedLifetime(settleLock) { try Interrupts.deferred(during: steps) }
  }

  /// Reads the wallet, and finishes a commit that a crash cut short.
  func open() throws -> WalletSnapshot {
    var current = try WalletSnapshot(reading: files)
    if current.enrolment.isPending {
      // `keys` must be on the disk before its predecessor is given up.
      try Folder(containing: Path.followingLinks(data.readOnly.path(of: DataFile.keys.name)))
        .synchronize()
      try finishCommit(&current, carryingOver: try current.readLockout(in: files))
    }
    return current
  }

  /// For a change that a PIN check has allowed. The lock was free in between, so another process
  /// may have changed the PIN or blocked the wallet.
  func open(after unlocked: Unlocked) throws -> WalletSnapshot {
    let current = try open()
    guard current.keys.pinSalt == unlocked.pin.salt, !current.enrolment.isBlocked else {
      throw WalletError.changedMeanwhile
    }
    return current
  }

  /// Brings the two counts together, and saves pinctl's own if it had to be rebuilt.
  func reconcileCounts(
    of current: WalletSnapshot, with backend: (any Backend)? = nil, meanwhile: () -> Void = {}
  ) throws -> LockoutRules.Decision {
    let (stored, decision) = try current.readCounts(
      in: wallet, from: backend ?? self.backend(for: current.settings), meanwhile: meanwhile)
    if let entry = decision.entry, entry != stored {
      if stored == nil { try clearWayForLockout(keepingOld: true) }
      try save(entry, of: current)
    }
    return decision
  }

  /// Clears the way for a `lockout` that is written from scratch. A link to a `lockout` always
  /// stays, and a link to anything else is never written through.
  func clearWayForLockout(keepingOld: Bool) throws {
    switch try Path.kind(of: data.readOnly.path(of: DataFile.lockout.name)) {
    case nil: break
    case .file: if keepingOld { try data.moveAside(DataFile.lockout.name) }
    case .other: try data.moveAside(DataFile.lockout.name)
    case .link:
      let target = data.readOnly.read(DataFile.lockout.name)
      if target.isMissing || target.value.map(LockoutFile.format.startsAsThisFormat) == true {
        break
      }
      if let aside = try data.moveAside(DataFile.lockout.name) { warnOfMove(to: aside) }
    }
  }

  func warnOfMove(to name: String) {
    let path = data.readOnly.path(of: name)
    wallet.warn(.movedAside(path: path, wasLink: Path.followingLinks(path) != path))
  }

  func save(_ entry: LockoutEntry, of current: WalletSnapshot) throws {
    try data.replace(DataFile.lockout.name, with: current.enrolment.lockoutFile.encode(entry))
  }

  func save(_ secrets: SecretsFile) throws {
    try data.replace(DataFile.secrets.name, with: nextVersion(of: secrets))
  }
}
