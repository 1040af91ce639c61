import Backend
import Coding
import Lockout
import Platform
import Sodium
import WalletFormats

/// `keys` and the enrolment that it names, as they were at one moment. It can only read.
struct WalletSnapshot {
  var keys: KeysFile
  var enrolment: Enrolment
  /// An upgrade that was cut short has yet to retire it.
  var hasUnsafePredecessor: Bool = false

  var settings: Settings { keys.settings.value }

  var hasUnsafeEnrolment: Bool { enrolment.isUnsafe || hasUnsafePredecessor }

  var rules: LockoutRules {
    LockoutRules(
      policy: settings.policy, wipesAtLimit: settings.wipesAtLimit,
      backendAdoptsHigherCount: settings.backend.kind.abilities.adoptsHigherCount)
  }

  /// Reads both counts, and returns pinctl's own with what the rules make of the two.
  /// `meanwhile` may run while the backend is asked, if pinctl's own count would allow a guess.
  func readCounts(
    in wallet: Wallet, from backend: any BackendReader, meanwhile: () -> Void = {}
  ) throws -> (
    stored: OwnCount?, decision: LockoutRules.Decision
  ) {
    let decide = { (stored: OwnCount?, backendCount: BackendCount?) in
      rules.decide(.look(backend: backendCount), stored: stored, at: try wallet.clock.now())
    }
    if enrolment.isBlocked {
      return (
        nil,
        try decide(nil, BackendCount(failures: settings.policy.limit, stage: .blocked, wait: 0))
      )
    }
    let stored = try readLockout(in: wallet.files)
    // A wallet that its own count blocks can say so without its backend.
    let alone = try decide(stored, nil)
    if alone.state == .blocked { return (stored, alone) }
    let backendCount = try backend.countIfReadable(enrolment.handle) {
      if stored != nil, alone.state == .ready { meanwhile() }
    }
    if backendCount == nil { wallet.warn(.countUnreadable) }
    return (stored, try decide(stored, backendCount))
  }

  /// Nil if the entry is lost, and must be rebuilt from the backend's count.
  func readLockout(in files: WalletFiles) throws -> OwnCount? {
    try files.lockout(of: enrolment).valueUnlessLost()
  }

  func status(_ decision: LockoutRules.Decision) -> Status {
    Status(
      state: decision.state, failures: decision.failures, settings: settings,
      fingerprint: enrolment.fingerprint, isUnsafe: hasUnsafeEnrolment,
      usesDeviceKey: keys.usesDeviceKey, isInChip: enrolment.isInChip,
      isOneFromWipe: decision.ownCount.map(rules.isOneFromWipe) ?? false,
      isHeadingForWipe: decision.ownCount.map(rules.isHeadingForWipe) ?? false)
  }
}

extension BackendReader {
  /// Nil if the backend keeps its count to itself. It holds the limit all the same.
  func countIfReadable(_ handle: SecretBytes, meanwhile: () -> Void = {}) throws -> BackendCount? {
    do {
      return try count(handle, meanwhile: meanwhile)
    } catch let error as BackendError where error.kind == .countUnreadable {
      return nil
    }
  }
}

extension WalletSnapshot {
  /// Whether what can be read without the PIN is what the owner set. The device key lies in the
  /// state folder, so anyone who can edit the files can make its tag fit. Not so the wallet key.
  func isAuthentic(underWalletKey key: Key) -> Bool {
    keys.settings.isAuthentic(under: key) && enrolment.settings.isAuthentic(under: key)
      && enrolment.settings.value == settings
      && keys.publicKey == Minisign(walletKey: key).publicKey
  }

  /// Throws unless both files are intact and belong together.
  init(reading files: WalletFiles) throws {
    keys = try files.keys().require(
      ifMissing: try files.holdWallet() ? WalletError.damaged(.keysMissing) : WalletError.notSetUp,
      ifMalformed: WalletError.damaged(.keysAltered))
    enrolment = try files.enrolments.current(id: keys.enrolmentID)
    guard keys.isAuthentic(under: enrolment.deviceKey) else {
      throw WalletError.damaged(.keysAltered)
    }
    if !enrolment.predecessorID.isEmpty {
      let predecessor = files.enrolments.read(Enrolment.fileName(id: enrolment.predecessorID))
      hasUnsafePredecessor = predecessor.value?.isUnsafe == true
    }
  }
}
