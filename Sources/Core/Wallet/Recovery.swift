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
  let phrase: Phrase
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
          settings: authenticSettings(under: walletKey), walletKey: walletKey, seedSlot: slot,
          phrase: phrase)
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
    if var old = try? open(lock: lock), (try? old.isWipePending()) == true {
      try? old.finishBlock()
    }
    for name in try enrolmentNames() where (try? state.read(name)) == nil {
      try moveAside(name, in: state)
    }
    var kept: SecretsFile?
    try commit(
      hashed, settings, walletKey: recovery.walletKey, seedSlot: recovery.seedSlot, lock: lock
    ) {
      try data.create()
      kept = try secrets(for: recovery)
      try beforeCommit()
      if kept == nil { try moveAside(SecretsFile.name, in: data) }
      if kept?.seedSlot != recovery.seedSlot {
        var secrets = SecretsFile(seedSlot: recovery.seedSlot, walletKey: recovery.walletKey)
        try kept.map { try secrets.add(contentsOf: $0) }
        try save(secrets)
      }
      if readableKeys()?.seedSlot != recovery.seedSlot { try moveAside(KeysFile.name, in: data) }
    }
    return kept?.names.count
  }

  /// They may be from an earlier wallet with the same phrase, which their own slot opens.
  private func secrets(for recovery: Recovery) throws -> SecretsFile? {
    let slot = try? data.read(SecretsFile.name, limit: SecretsFile.sizeLimit).flatMap(SeedSlot.init)
    let walletKey =
      slot == recovery.seedSlot ? recovery.walletKey : try slot?.open(with: recovery.phrase)
    do {
      return try walletKey.map(loadSecrets)
    } catch WalletError.damaged {
      return nil
    }
  }

  func lock(after recovery: Recovery) throws -> FileLock {
    let lock = try lockCreatingFolder()
    guard try seedSlots().contains(recovery.seedSlot) else { throw WalletError.changedMeanwhile }
    return lock
  }

  /// A whole wallet answers to its own slot alone. In a damaged one the data folder comes first:
  /// a backup that was restored over a new wallet with the same phrase is the one that is wanted.
  private func seedSlots() throws -> [SeedSlot] {
    if let whole = try? open(lock: nil) { return [whole.keys.seedSlot] }
    let files =
      [(data, KeysFile.name), (data, SecretsFile.name)]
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

  private func moveAside(_ name: String, in folder: Folder) throws {
    if let path = try folder.moveAside(name) { warn(.movedAside(path: path)) }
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
