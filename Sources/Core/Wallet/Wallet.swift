import Backend
import Coding
import Platform
import Sodium

/// One named wallet. It never prints, and never reads input.
///
/// It has two ways to its files. `snapshot()` needs no lock and can only read. `withLock` lends a
/// `LockedWallet`, which alone can write, or put a PIN to the backend.
package struct Wallet {
  package let location: Location
  let files: WalletFiles
  let backends: Backends
  let clock: any Clock
  let warn: (Warning) -> Void

  /// `credential` supplies the invite or owner password for a helper, if the user gave one.
  /// `wrapBackend` lets `simulate` and the tests stand between the wallet and its backend.
  package init(
    at location: Location, clock: any Clock = SystemClock(),
    credential: @escaping (BackendSettings) -> SecretBytes? = { _ in nil },
    wrapBackend: @escaping (any Backend) -> any Backend = { $0 },
    warn: @escaping (Warning) -> Void = { _ in }
  ) {
    self.location = location
    self.clock = clock
    self.warn = warn
    files = WalletFiles(location: location)
    backends = Backends(
      stateFolder: location.state, clock: clock, credential: credential, wrap: wrapBackend)
  }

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

  /// In minisign's form. It needs no PIN, and is there while blocked.
  package func publicKey() throws -> [UInt8] { try snapshot().keys.publicKey }

  func snapshot() throws -> WalletSnapshot {
    do {
      return try WalletSnapshot(reading: files)
    } catch WalletError.damaged(.enrolmentMissing) {
      // Without the lock, a PIN change may have come between reading `keys` and its enrolment.
      return try WalletSnapshot(reading: files)
    }
  }

  /// Waits for the lock. Creates nothing for a wallet that this device does not know.
  func withLock<Result>(_ body: (LockedWallet) throws -> Result) throws -> Result {
    guard let lock = try FileLock(in: location.state) else {
      // There is no state folder. Reading throws the reason, unless one was made just now.
      _ = try snapshot()
      throw WalletError.changedMeanwhile
    }
    return try withExtendedLifetime(LockedWallet(self, lock: lock), body)
  }

  /// For the commands that work without a state folder: a first `set-pin`, a reset and `destroy`.
  func withLockCreatingFolder<Result>(_ body: (LockedWallet) throws -> Result) throws -> Result {
    while true {
      try location.state.create()
      // A `destroy` may remove the folder again while we wait.
      guard let lock = try FileLock(in: location.state) else { continue }
      return try withExtendedLifetime(LockedWallet(self, lock: lock), body)
    }
  }

  /// For a step whose failure must not hide the answer that the command has reached.
  func warnIfFails(_ step: String, _ body: () throws -> Void) {
    do { try body() } catch { warn(.unfinished(step: step, error)) }
  }
}
