import Backend
import Platform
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

  func backend(for settings: Settings, needsChip: Bool = false) -> any Backend {
    wallet.backends.backend(
      for: settings.backend, needsChip: needsChip, state: state, holding: lock)
  }

  /// Runs steps between which the files tell a wrong story, such as an attempt that is counted and
  /// not yet compared. Until they are done, interrupts wait, and so do readers.
  func asOneStep<Result>(_ steps: () throws -> Result) throws -> Result {
    let readersLock = try FileLock(on: state.readOnly, waiting: wallet.waiting)
    return try withExtendedLifetime(readersLock) { try Interrupts.deferred(during: steps) }
  }

  /// Reads the wallet, and finishes a commit that a crash cut short.
  func open() throws -> WalletSnapshot {
    var current = try WalletSnapshot(reading: files)
    if current.enrolment.isPending {
      // `keys` must be on the disk before its predecessor is given up.
      try Folder(containing: Path.followingLinks(data.readOnly.path(of: DataFile.keys.name)))
        .synchronize()
      try Committer(locked: self).finish(&current, carryingOver: try current.readLockout(in: files))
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

  func warnOfMove(to name: String) {
    let path = data.readOnly.path(of: name)
    wallet.warn(.movedAside(path: path, wasLink: Path.followingLinks(path) != path))
  }

  /// Removes the lock, and then the folder if nothing else is in it.
  func removeStateFolder() throws {
    try state.remove(FileLock.fileName)
    state.removeIfEmpty()
  }
}
