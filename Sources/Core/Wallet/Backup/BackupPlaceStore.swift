import Coding
import Platform
import Sodium
import WalletFormats

/// The place of the automatic backup, and the backups that were kept from before a rotation.
package struct BackupPlaceStore {
  package struct Automatic {
    package let path: String
    /// Whether the wallet has changed since it was written.
    package let isBehind: Bool
  }

  package struct Kept: Sendable {
    package let path: String
    /// False while its drive is away, or does not answer.
    package let isInSight: Bool
  }

  let wallet: Wallet

  /// Nil if it is off. It never touches the drive.
  package func automatic() throws -> Automatic? {
    guard let places = try read(), let path = places.automaticPath else { return nil }
    return Automatic(path: path, isBehind: try places.automaticMark != wallet.files.backupMark())
  }

  /// From now on, changes go where this backup was just saved.
  package func makeAutomatic(_ saved: SavedBackup, at path: String) throws {
    let fullPath = Path.resolved(Path.absolute(path))
    try change(mending: true) { ($0.automaticPath, $0.automaticMark) = (fullPath, saved.mark) }
  }

  package func endAutomatic() throws {
    try change(mending: true) { ($0.automaticPath, $0.automaticMark) = (nil, []) }
  }

  /// Those that are not known to be gone.
  package func kept() throws -> [Kept] {
    guard let all = try read()?.kept, !all.isEmpty else { return [] }
    let seen = within(milliseconds: 1000) { all.compactMap(BackupPlaceStore.look) }
    return seen ?? all.map { Kept(path: $0.path, isInSight: false) }
  }

  /// Those that are in sight, and that this backup with the present phrase was made from.
  package func kept(madeNeedlessBy backup: OpenBackup) throws -> [String] {
    guard wallet.files.keys().value?.seedSlot == backup.file.seedSlot else { return [] }
    return try kept().filter(\.isInSight).map(\.path).filter { try backup.supersedes(fileAt: $0) }
  }

  /// Removes one of those, unless another file has taken its place.
  package func delete(kept path: String, madeNeedlessBy backup: OpenBackup) throws {
    try LockedFolder.reserving(path, privacy: .wherePossible) { folder, name in
      guard try backup.supersedes(fileAt: path) else { throw WalletError.changedMeanwhile }
      try folder.remove(name)
    }
    wallet.warnIfFails(BackupNotes.step) {
      try change { $0.kept.removeAll { $0.path == path } }
    }
  }

  func noteKept(_ path: String, replacedAt successorPath: String) {
    let kept = BackupPlaces.Kept(
      path: Path.resolved(Path.absolute(path)), successorPath: successorPath,
      device: BackupPlaceStore.device(of: path) ?? 0)
    wallet.warnIfFails(BackupNotes.step) {
      try change { $0.kept = $0.kept.filter { $0.path != kept.path } + [kept] }
    }
  }

  func noteWritten(_ mark: [UInt8], at path: String) {
    wallet.warnIfFails(BackupNotes.step) {
      guard try read()?.automaticPath == path else { return }
      try change { if $0.automaticPath == path { $0.automaticMark = mark } }
    }
  }

  /// A damaged file is no "off", or backups would end in silence.
  private func read() throws -> BackupPlaces? {
    let stored = wallet.files.backupPlaces()
    if case .malformed = stored { throw WalletError.damaged(.backupPlacesAltered) }
    return try stored.valueUnlessLost()
  }

  private func change(mending: Bool = false, _ edit: (inout BackupPlaces) -> Void) throws {
    try wallet.withLock { locked in
      let stored = try mending ? locked.files.backupPlaces().valueUnlessLost() : read()
      var places = stored ?? BackupPlaces()
      edit(&places)
      if places != stored { try locked.state.replace(BackupPlaces.name, with: places.stored) }
    }
  }

  /// Nil if it is gone: its drive is there, and it is not.
  private static func look(for kept: BackupPlaces.Kept) -> Kept? {
    if Path.isFile(kept.path) { return Kept(path: kept.path, isInSight: true) }
    let isDriveThere =
      Path.isFile(kept.successorPath)
      || device(of: Folder(containing: kept.path).path) == kept.device
    return isDriveThere ? nil : Kept(path: kept.path, isInSight: false)
  }

  private static func device(of path: String) -> Int? {
    Path.information(path).map { Int(clamping: $0.st_dev) }
  }
}

extension WalletFiles {
  /// It changes with the secrets, the signers, the payees, the PIN, the settings and the ledger.
  func backupMark() throws -> [UInt8] {
    Digest.blake2b(
      (try secretsChecksum() ?? []) + (try keys().valueUnlessLost()?.enrolmentID ?? [])
        + (try ledgerMark()))
  }
}

extension OpenBackup {
  fileprivate func supersedes(fileAt path: String) throws -> Bool {
    let stored = Folder(containing: path).read(Path.lastName(of: path), limit: BackupFile.sizeLimit)
    guard let old = try stored.decoded(BackupFile.init(stored:)).valueUnlessLost() else {
      return false
    }
    let ids = Set(try LedgerFile(stored: file.storedLedger).records.map(\.id))
    return try old.seedSlot != file.seedSlot
      && LedgerFile(stored: old.storedLedger).records.allSatisfy { ids.contains($0.id) }
      && SecretsFile.outline(of: file.secrets).ancestors?.includes(old.secretsChecksum) == true
  }
}
