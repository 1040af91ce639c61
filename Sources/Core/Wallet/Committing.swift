import Backend
import Lockout
import Pin
import Platform
import SeedPhrase
import Sodium

extension Wallet {
  /// `beforeCommit` runs when nothing but the commit is left. If it throws, nothing is saved.
  package func create(
    pin: Pin, phrase: Phrase, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws {
    let walletKey = Key.random()
    let seedSlot = try SeedSlot(walletKey: walletKey, phrase: phrase)
    let hashed = try HashedPin(pin, cost: settings.cost)
    let lock = try lockCreatingFolder()
    guard try !exists() else { throw WalletError.changedMeanwhile }
    do {
      try commit(hashed, settings, walletKey: walletKey, seedSlot: seedSlot, lock: lock) {
        try data.create()
        try save(SecretsFile(seedSlot: seedSlot, walletKey: walletKey))
        try beforeCommit()
      }
    } catch {
      if (try? !exists() && enrolmentNames().isEmpty) == true { try? removeOwnFiles() }
      throw error
    }
  }

  package func change(
    _ unlocked: Unlocked, to pin: Pin, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws {
    let hashed = try HashedPin(pin, cost: settings.cost)
    let old = try openLocked(after: unlocked)
    try commit(
      hashed, settings, walletKey: unlocked.walletKey, seedSlot: old.keys.seedSlot,
      fingerprint: old.enrolment.fingerprint, lock: old.lock, prepare: beforeCommit)
  }

  /// Retires what earlier commands had to leave. It costs one look at the folder if they left none.
  package func tidy(after unlocked: Unlocked) {
    orWarn("tidying up") {
      guard try enrolmentNames().count > 1 else { return }
      let wallet = try openLocked(after: unlocked)
      // An abandoned server enrolment stands for a spent invite, which the next try will need.
      try retireEach(lock: wallet.lock) {
        $0.phase == .retiring || ($0.phase == .pending && $0.settings.value.backend.kind != .server)
      }
    }
  }

  func lockCreatingFolder() throws -> FileLock {
    while true {
      try state.create()
      if let lock = try FileLock(in: state) { return lock }
    }
  }

  /// Until `keys` is renamed the old PIN works, and from then on the new one.
  func commit(
    _ pin: HashedPin, _ settings: Settings, walletKey: Key, seedSlot: SeedSlot,
    fingerprint: Fingerprint = .off, lock: FileLock?, prepare: () throws -> Void
  ) throws {
    var enrolment = Enrolment(
      seedSlot: seedSlot, settings: TaggedSettings(settings, walletKey: walletKey),
      place: location.place, fingerprint: fingerprint)
    func remember(_ handle: SecretBytes) throws {
      guard handle != enrolment.handle else { return }
      enrolment.handle = handle
      try save(enrolment)
    }
    let keys: KeysFile
    do {
      let made = try backends(settings.backend, lock).enrol(
        proof: pin.proof, policy: settings.policy,
        predecessor: try predecessor(at: settings.backend)?.handle, remember: remember)
      try remember(made.handle)
      keys = KeysFile(for: enrolment, walletKey: walletKey, pin: pin, share: made.share)
      try prepare()
    } catch {
      if !enrolment.handle.isEmpty { try? retire(enrolment, lock: lock) }
      throw error
    }
    do {
      try data.replace(KeysFile.name, with: keys.stored)
    } catch {
      // The rename may have worked and only the fsync failed. Both enrolments stay either way.
      throw (try? data.read(KeysFile.name)) == keys.stored
        ? WalletError.commitUncertain(error) : error
    }
    orWarn("the PIN change") {
      var wallet = OpenWallet(wallet: self, lock: lock, keys: keys, enrolment: enrolment)
      try finishCommit(&wallet)
      try retireEach(lock: lock) { $0.phase == .retiring }
    }
  }

  /// The steps after the rename. The last one marks them done, so the next command can repeat them.
  func finishCommit(_ wallet: inout OpenWallet) throws {
    if !Path.isFile(data.path(of: Tracker.fileName)) { try data.moveAside(Tracker.fileName) }
    // This also syncs the data folder, so `keys` is on the disk before its predecessor is given up.
    try wallet.tracker.save(try wallet.tracker.load() ?? .clear)
    // Another wallet that had this name keeps its enrolment, which may hold its only seed slot.
    for var other in try enrolments() where other.id != wallet.enrolment.id {
      guard other.phase == .pending || other.seedSlot == wallet.keys.seedSlot else { continue }
      other.phase = .retiring
      try save(other)
    }
    wallet.enrolment.phase = .live
    try save(wallet.enrolment)
  }

  func retire(_ enrolment: Enrolment, lock: FileLock?) throws {
    try backends(enrolment.settings.value.backend, lock).retire(enrolment.handle)
    try state.remove(enrolment.fileName)
  }

  private func retireEach(lock: FileLock?, where isDue: (Enrolment) -> Bool) throws {
    for enrolment in try enrolments() where isDue(enrolment) {
      do {
        try retire(enrolment, lock: lock)
      } catch {
        warn(.notRetired(path: state.path(of: enrolment.fileName), error))
      }
    }
  }

  /// An enrolment whose token can vouch for a new one. It is never shown to another address.
  private func predecessor(at backend: BackendSettings) throws -> Enrolment? {
    let candidates = try enrolments().filter {
      let theirs = $0.settings.value.backend
      return theirs.kind == backend.kind && theirs.address == backend.address
    }
    return candidates.first(where: \.isCommitted) ?? candidates.first
  }
}

extension Enrolment {
  var isCommitted: Bool { phase == .live || phase == .blocked }
}
