import Backend
import Coding
import Platform
import Sodium
import WalletFormats

/// One named wallet. It never prints, and never reads input.
///
/// It has two ways to its files. `snapshot()` needs no lock and can only read. `withLock` lends a
/// `LockedWallet`, which alone can write, or put a PIN to the backend. All else is done by
/// the types in the folders beside this file.
package struct Wallet {
  package let location: Location
  private(set) var backends: Backends
  let clock: any Clock
  let warn: (Warning) -> Void
  let backUpSoon: () -> Void
  let waiting: FileLock.Waiting

  /// `credential` supplies the invite or owner password for a helper, if the user gave one.
  /// `userCanAnswer` is asked when a backend shows a prompt of its own.
  /// `wrapBackend` lets `simulate` and the tests stand between the wallet and its backend.
  /// `announceWait` is called when another process keeps this one waiting.
  /// `backUpSoon` is called once the owner has been here, and so an automatic backup may be due.
  package init(
    at location: Location, clock: any Clock = SystemClock(),
    credential: @escaping (BackendSettings) -> SecretBytes? = { _ in nil },
    userCanAnswer: @escaping () -> Bool = { false },
    wrapBackend: @escaping (any Backend) -> any Backend = { $0 },
    warn: @escaping (Warning) -> Void = { _ in },
    announceWait: @escaping (_ processID: Int32?) -> Void = { _ in },
    backUpSoon: @escaping () -> Void = {}
  ) {
    self.backUpSoon = backUpSoon
    waiting = .whileHolderRuns(announce: announceWait)
    self.location = location
    self.clock = clock
    self.warn = warn
    backends = Backends(
      clock: clock, credential: credential, userCanAnswer: userCanAnswer, wrap: wrapBackend)
  }

  /// The same wallet, with every request for one place sent to another. A commit makes that last.
  package func following(from old: BackendSettings, to new: BackendSettings) -> Wallet {
    var wallet = self
    wallet.backends.move = (old, new)
    return wallet
  }

  var files: WalletFiles { WalletFiles(location: location) }

  /// Whether anything is left of a committed wallet, however damaged.
  package func exists() throws -> Bool { try files.holdWallet() }

  /// Throws `notSetUp` only if that is certain. A folder that cannot be listed may hold a wallet,
  /// and whatever reads it next will name the trouble.
  package func requireExists() throws {
    do {
      if try exists() { return }
    } catch is SystemError {
      return
    } catch is FormatError {
      return
    }
    throw WalletError.notSetUp
  }

  package func settings() throws -> Settings { try snapshot().settings }

  /// Whether its enrolment is of a kind that does not keep its backend's claim.
  package func isUnsafe() throws -> Bool { try snapshot().hasUnsafeEnrolment }

  /// Whether guessing offline takes the state folder too.
  package func usesDeviceKey() throws -> Bool { try snapshot().keys.usesDeviceKey }

  /// In minisign's form. It needs no PIN, and is there while blocked.
  package func publicKey() throws -> [UInt8] { try snapshot().keys.publicKey }

  func snapshot() throws -> WalletSnapshot {
    try betweenSteps { try WalletSnapshot(reading: files) }
  }

  /// Runs a reader between other processes' changes, never in the middle of one. It waits only for
  /// `LockedWallet.asOneStep`, and not for a hash.
  func betweenSteps<Result>(_ read: () throws -> Result) throws -> Result {
    let readersLock: FileLock?
    do {
      readersLock = try FileLock(on: location.state, waiting: waiting)
    } catch is SystemError {
      // Then nobody can lock the folder to change it. If it cannot be read either, `read` says so.
      readersLock = nil
    }
    return try withExtendedLifetime(readersLock, read)
  }

  /// Waits for the lock. Creates nothing for a wallet that this device does not know.
  func withLock<Result>(_ body: (LockedWallet) throws -> Result) throws -> Result {
    guard let locked = try LockedWallet(self, waiting: waiting) else {
      // There is no state folder. Reading throws the reason, unless one was made just now.
      _ = try snapshot()
      throw WalletError.changedMeanwhile
    }
    Leftovers(locked: locked).clear()
    return try withExtendedLifetime(locked, body)
  }

  /// For the commands that work without a state folder: a first `set-pin`, a reset and `destroy`.
  /// A folder that was made for the lock alone is removed again.
  func withLockCreatingFolder<Result>(_ body: (LockedWallet) throws -> Result) throws -> Result {
    let isNew = !Path.isFolder(location.state.path)
    while true {
      // A `destroy` may remove the folder again while we wait.
      guard let locked = try LockedWallet(self, waiting: waiting, createsStateFolder: true) else {
        continue
      }
      defer {
        warnIfFails("cleaning up") {
          if isNew, try location.state.names() == [FileLock.fileName] {
            try locked.removeStateFolder()
          }
        }
      }
      Leftovers(locked: locked).clear()
      return try body(locked)
    }
  }

  /// For a step whose failure must not hide the answer that the command has reached.
  func warnIfFails(_ step: String, _ body: () throws -> Void) {
    do { try body() } catch { warn(.unfinished(step: step, error)) }
  }
}
