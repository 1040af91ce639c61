import Platform
import Sodium
import SystemProtocol
import WalletFormats

/// What a matching finger yields. It takes the share that the last right PIN left with the service.
package struct Touched {
  let reach: FingerReach
  let enrolmentID: [UInt8]

  fileprivate init(reach: FingerReach, enrolmentID: [UInt8]) {
    (self.reach, self.enrolmentID) = (reach, enrolmentID)
  }
}

/// Unlocking with a finger, which the system service scans.
package struct FingerUnlock: WalletJob {
  package enum Standing: String {
    case off, ready
    case pinNeeded = "pin-needed"
  }

  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  package func standing(_ status: Status) throws -> Standing {
    guard status.unlocksWithFinger else { return .off }
    return try status.state == .ready && wallet.snapshot().fingerShare?.hasShare() == true
      ? .ready : .pinNeeded
  }

  /// Nil if the PIN must come first.
  package func scan() throws -> SystemScan? { try wallet.snapshot().fingerShare?.scan() }

  /// Nil if a later PIN has replaced that share.
  package func open(with share: Key) throws -> Touched? {
    try wallet.withLock { locked in
      let enrolment = try locked.open().enrolment
      return try location.state.read(FingerReach.name, limit: FingerReach.sizeLimit).decoded {
        try FingerReach(stored: $0, share: share, deviceKey: enrolment.deviceKey)
      }.valueUnlessLost().map { Touched(reach: $0, enrolmentID: enrolment.id) }
    }
  }

  /// It takes no PIN, since it only takes away.
  package func lock() throws {
    try wallet.withLock { try FingerReachWriter(locked: $0).end(in: try $0.open()) }
  }

  /// `match` scans, and returns the fingers that are enrolled. The share that it can get opens nothing.
  package func enable(_ unlocked: Unlocked, match: () throws -> [String]) throws {
    _ = try wallet.withLock { try $0.open(after: unlocked).fingerShare?.renew(for: []) }
    let fingers: [String]
    do {
      fingers = try match()
    } catch {
      wallet.warnIfFails("locking the finger", lock)
      throw error
    }
    try wallet.withLock { locked in
      var current = try locked.open(after: unlocked)
      let choice = Fingerprint.on(
        for: current.enrolment.id, unlockingWith: fingers, walletKey: unlocked.walletKey)
      try locked.store.setFingerprint(choice, in: &current.enrolment)
      try FingerReachWriter(locked: locked).renew(in: current, keys: unlocked.keys)
    }
  }
}

/// The one writer of `finger-reach`.
struct FingerReachWriter: LockedJob {
  static let step: String = "letting a finger unlock"

  let locked: LockedWallet

  /// It asks the service even if the files say that no finger unlocks, since anyone can make them say so.
  func end(in current: WalletSnapshot) throws {
    try current.fingerShare?.drop()
    try removeFile()
  }

  /// Ends the share first, so that no crash leaves a finger with what has just left its reach. The PIN that
  /// allows the change may have come before a `fingerprint lock`, so a share that had ended stays so.
  func renew(in current: WalletSnapshot, keys: WalletKeys, around change: () throws -> Void) throws
  {
    let wasHeld =
      try !current.enrolment.fingerprint.unlockingFingers.isEmpty
      && current.fingerShare?.hasShare() == true
    try end(in: current)
    try change()
    if wasHeld { wallet.warnIfFails(FingerReachWriter.step) { try renew(in: current, keys: keys) } }
  }

  /// Each right PIN makes a new share, so that one which was caught opens nothing that is stored later.
  func renew(in current: WalletSnapshot, keys: WalletKeys) throws {
    let enrolment = current.enrolment
    let fingers = enrolment.fingerprint.ownersFingers(in: enrolment.id, walletKey: keys.walletKey)
    guard !fingers.isEmpty, let share = try current.fingerShare?.renew(for: fingers) else {
      return try removeFile()
    }
    let secrets = try files.secrets(under: keys).requireSecrets()
    let reach = FingerReach(
      of: secrets, checksum: secrets.source?.checksum ?? [], walletKey: keys.walletKey)
    try state.replace(
      FingerReach.name, with: reach.stored(share: share, deviceKey: enrolment.deviceKey))
  }

  private func removeFile() throws {
    if Path.isFile(state.readOnly.path(of: FingerReach.name)) { try state.remove(FingerReach.name) }
  }
}

extension WalletSnapshot {
  /// Nil if its backend holds none.
  fileprivate var fingerShare: FingerShareKeeper? {
    get throws {
      settings.backend.kind.abilities.holdsFingerShare
        ? try FingerShareKeeper(settings.backend, handle: enrolment.handle) : nil
    }
  }
}

extension Status {
  /// As the files have it. Without the owner's tag on that, the service never gets a share.
  package var unlocksWithFinger: Bool {
    fingerprint.isEnabled && !fingerprint.unlockingFingers.isEmpty
  }
}
