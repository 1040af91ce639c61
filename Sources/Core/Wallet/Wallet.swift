import Backend
import Coding
import HelperProtocol
import Lockout
import Platform
import Sodium

/// One named wallet. It never prints, and never reads input.
package struct Wallet {
  package typealias Backends = (BackendSettings, FileLock?) throws -> any Backend

  package let location: Location
  let clock: any Clock
  let backends: Backends
  let warn: (Warning) -> Void

  /// `credential` supplies the invite or owner password for a helper, if the user gave one.
  package init(
    at location: Location, clock: any Clock = SystemClock(),
    credential: @escaping (BackendSettings) -> SecretBytes? = { _ in nil },
    adapt: @escaping (any Backend) -> any Backend = { $0 },
    warn: @escaping (Warning) -> Void = { _ in }
  ) {
    self.location = location
    self.clock = clock
    self.warn = warn
    backends = { settings, lock in
      adapt(
        settings.kind == .file
          ? FileBackend(folder: location.state, lock: lock, clock: clock)
          : try HelperBackend(settings, credential: credential(settings), lock: lock))
    }
  }

  var data: Folder { location.data }
  var state: Folder { location.state }

  /// Whether anything is left of a committed wallet, however damaged. A first `set-pin` that never
  /// committed leaves at most a pending enrolment and an empty `secrets`.
  package func exists() throws -> Bool {
    for name in try data.names() {
      if name.hasPrefix(KeysFile.name) || name.hasPrefix(Tracker.fileName) { return true }
      let size = Path.information(data.path(of: name))?.st_size
      if name.hasPrefix(SecretsFile.name), size != SecretsFile.emptySize { return true }
    }
    return try enrolmentNames().count > enrolments().count { $0.phase == .pending }
  }

  package func settings() throws -> Settings { try open(lock: nil).settings }

  /// In minisign's form. It needs no PIN, and is there while blocked.
  package func publicKey() throws -> [UInt8] { try open(lock: nil).keys.publicKey }

  /// Waits for the lock. Creates nothing for a wallet that this device does not know.
  func openLocked() throws -> OpenWallet {
    guard let lock = try FileLock(in: state) else {
      _ = try open(lock: nil)
      throw WalletError.changedMeanwhile
    }
    return try open(lock: lock)
  }

  /// For a change that a PIN check has allowed. The lock was free in between.
  func openLocked(after unlocked: Unlocked) throws -> OpenWallet {
    let wallet = try openLocked()
    guard wallet.enrolment.id == unlocked.enrolmentID, wallet.enrolment.phase == .live else {
      throw WalletError.changedMeanwhile
    }
    return wallet
  }

  /// With the lock it also finishes a commit that a crash cut short. Without, it writes nothing.
  func open(lock: FileLock?) throws -> OpenWallet {
    var wallet: OpenWallet
    do {
      wallet = try load(lock: lock)
    } catch WalletError.damaged(.enrolmentMissing) where lock == nil {
      // A PIN change may have come between reading the two files.
      wallet = try load(lock: lock)
    }
    if lock != nil, wallet.enrolment.phase == .pending { try finishCommit(&wallet) }
    return wallet
  }

  private func load(lock: FileLock?) throws -> OpenWallet {
    guard let storedKeys = try data.read(KeysFile.name) else {
      throw try exists() ? WalletError.damaged(.keysMissing) : WalletError.notSetUp
    }
    let keys = try orDamaged(.keysAltered) { try KeysFile(stored: storedKeys) }
    guard let stored = try state.read(Enrolment.fileName(id: keys.enrolmentID)) else {
      throw WalletError.damaged(.enrolmentMissing)
    }
    let enrolment = try orDamaged(.enrolmentAltered) { try Enrolment(stored: stored) }
    guard enrolment.place == location.place, enrolment.phase != .retiring else {
      throw WalletError.damaged(.enrolmentMissing)
    }
    guard keys.isAuthentic(under: enrolment.deviceKey) else {
      throw WalletError.damaged(.keysAltered)
    }
    return OpenWallet(wallet: self, lock: lock, keys: keys, enrolment: enrolment)
  }

  func enrolmentNames() throws -> [String] {
    try state.names().filter { $0.hasSuffix(Enrolment.suffix) }
  }

  /// Those that are intact and belong here.
  func enrolments() throws -> [Enrolment] {
    try enrolmentNames().compactMap { name in
      guard let stored = try state.read(name) else { return nil }
      do {
        let enrolment = try Enrolment(stored: stored)
        return enrolment.place == location.place && enrolment.fileName == name ? enrolment : nil
      } catch FormatError.malformed {
        return nil
      }
    }
  }

  func save(_ enrolment: Enrolment) throws {
    try state.replace(enrolment.fileName, with: enrolment.stored)
  }

  /// For a step whose failure must not hide the answer that the command has reached.
  func orWarn(_ step: String, _ body: () throws -> Void) {
    do { try body() } catch { warn(.unfinished(step: step, error)) }
  }
}

func orDamaged<Value>(_ damage: Damage, _ decode: () throws -> Value) throws -> Value {
  do { return try decode() } catch FormatError.malformed { throw WalletError.damaged(damage) }
}
