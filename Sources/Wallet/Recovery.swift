import Backend
import Coding
import Lockout
import Pin
import Platform
import SeedPhrase
import Sodium

/// What the right phrase yields.
package struct Recovery {
  /// Nil if no copy is left that the wallet key authenticates.
  package let settings: Settings?
  let walletKey: Key
  let seedSlot: SeedSlot
}

extension Wallet {
  /// Works in any state and changes nothing, whether or not the phrase is right.
  package func recover(with readings: [Phrase]) throws -> Recovery {
    guard (try? exists()) != false else { throw WalletError.notSetUp }
    try refuseNewerFiles()
    let slots = try seedSlots()
    guard !slots.isEmpty else { throw WalletError.damaged(.noSeedSlot) }
    for slot in slots {
      for phrase in readings {
        guard let walletKey = try slot.open(with: phrase) else { continue }
        return Recovery(
          settings: authenticSettings(under: walletKey), walletKey: walletKey, seedSlot: slot)
      }
    }
    throw WalletError.wrongPhrase
  }

  /// Sets a new PIN and returns how many secrets were kept, or nil if they are gone.
  package func reset(
    _ recovery: Recovery, to pin: Pin, settings: Settings, beforeCommit: () throws -> Void = {}
  ) throws -> Int? {
    let hashed = try HashedPin(pin, cost: settings.cost)
    let lock = try lock(after: recovery)
    if var old = try? open(lock: lock), old.settings.wipesAtLimit,
      (try? old.tracker.load()?.failures) == old.policy.limit
    {
      try? old.finishBlock()
    }
    var kept: Int?
    try commit(
      hashed, settings, walletKey: recovery.walletKey, seedSlot: recovery.seedSlot, lock: lock
    ) {
      try data.create()
      do {
        kept = try loadSecrets(walletKey: recovery.walletKey).names.count
      } catch WalletError.damaged {
        // They are replaced below, once nothing else can call the reset off.
      }
      try beforeCommit()
      if kept == nil {
        try moveAside(SecretsFile.name)
        try save(SecretsFile(seedSlot: recovery.seedSlot, walletKey: recovery.walletKey))
      }
      if readableKeys()?.seedSlot != recovery.seedSlot { try moveAside(KeysFile.name) }
    }
    return kept
  }

  func lock(after recovery: Recovery) throws -> FileLock {
    let lock = try lockCreatingFolder()
    guard try seedSlots().contains(recovery.seedSlot) else { throw WalletError.changedMeanwhile }
    return lock
  }

  /// A whole wallet answers to its own slot alone. In a damaged one `secrets` comes first: should
  /// the files be of two wallets with one phrase, the key that opens the secrets matters most.
  private func seedSlots() throws -> [SeedSlot] {
    if let whole = try? open(lock: nil) { return [whole.keys.seedSlot] }
    let files =
      [(data, SecretsFile.name), (data, KeysFile.name)]
      + ((try? enrolmentNames()) ?? []).map { (state, $0) }
    var slots: [SeedSlot] = []
    var failure: (any Error)?
    for (folder, name) in files {
      do {
        let slot = try folder.read(name, limit: SecretsFile.sizeLimit).flatMap(SeedSlot.init)
        if let slot, !slots.contains(slot) { slots.append(slot) }
      } catch {
        failure = error
      }
    }
    if slots.isEmpty, let failure { throw failure }
    return slots
  }

  /// This device's settings come before those of `keys`, which may be an old backup.
  private func authenticSettings(under walletKey: Key) -> Settings? {
    let (keys, all) = (readableKeys(), (try? enrolments()) ?? [])
    let current = all.filter { $0.id == keys?.enrolmentID && $0.phase != .retiring }
    let copies =
      (current + all.filter(\.isCommitted)).map(\.settings) + [keys?.settings] + all.map(\.settings)
    return copies.compactMap { $0 }.first { $0.isAuthentic(under: walletKey) }?.value
  }

  private func readableKeys() -> KeysFile? {
    try? data.read(KeysFile.name).map(KeysFile.init(stored:))
  }

  private func moveAside(_ name: String) throws {
    if let path = try data.moveAside(name) { warn(.movedAside(path: path)) }
  }

  private func refuseNewerFiles() throws {
    let files: [(Folder, String, StoredFormat)] =
      [
        (data, KeysFile.name, KeysFile.format), (data, Tracker.fileName, Tracker.format),
        (data, SecretsFile.name, SecretsFile.format),
      ]
      + ((try? state.names()) ?? []).map {
        (state, $0, $0.hasSuffix(FileBackend.suffix) ? Counter.format : Enrolment.format)
      }
    for (folder, name, format) in files {
      guard let file = try? folder.read(name, limit: SecretsFile.sizeLimit) else { continue }
      if format.isNewer(file) { throw FormatError.newer }
    }
  }
}
