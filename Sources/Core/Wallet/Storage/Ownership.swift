import Backend
import Coding
import Lockout
import Platform
import Sodium
import WalletFormats

/// Which entries of a wallet's folders pinctl wrote. It removes no others: a folder may be a link to
/// one that other programs use too.
extension WalletFiles {
  /// The state folder's files that belong to no one enrolment.
  static let noteNames: [String] = [
    PathHint.fileName, BackupNote.name, BackupPlaces.name, PhraseCheck.name, RulebookCopy.name,
    SpendingRecord.name, SpendingRecord.stagedName, LedgerEnd.name, WeakPlace.noteName,
    FingerReach.name,
  ]

  /// Those in the data folder, temporary files and moved-aside files included.
  func ownDataNames() throws -> [String] {
    try ownNames(in: location.data) { DataFile(rawValue: $0) != nil }
  }

  /// The moved-aside files that hold something under a wallet key.
  func movedAsideNames() throws -> [String] {
    try ownDataNames().filter { name in
      StrayName.original(ofMovedAside: name).flatMap(DataFile.init)?.isUnderWalletKey == true
    }
  }

  /// Those in the state folder, except for the lock.
  func ownStateNames() throws -> [String] {
    try ownNames(in: location.state) { name in
      let (id, suffix) = (name.prefix(32), name.dropFirst(32))
      return WalletFiles.noteNames.contains(name)
        || (id.allSatisfy(\.isHexDigit)
          && [Enrolment.suffix, FileBackend.suffix].contains(String(suffix)))
    }
  }

  private func ownNames(in folder: Folder, isOwnName: (String) -> Bool) throws -> [String] {
    try folder.names().filter { name in
      let beforeMove = StrayName.original(ofMovedAside: name)
      guard isOwnName(beforeMove ?? StrayName.original(ofTempFile: name) ?? name),
        let kind = try Path.kind(of: folder.path(of: name)), kind != .other
      else { return false }
      guard beforeMove != nil else { return true }
      // A reset moves aside whatever it finds in a file's place, so only the content can tell.
      let content = folder.readStored(name)
      if case .unreadable = content { return true }
      return content.value.map(WalletFiles.isPinctls) ?? false
    }
  }

  /// A copy of a folder of links leads to the original's own files. Writing or erasing through those
  /// links would ruin the original, so a copy that has no enrolment of its own is refused.
  func refuseLinksToAnotherWallet() throws {
    let path = location.data.path(of: DataFile.keys.name)
    guard let id = keys().value?.enrolmentID, try Path.kind(of: path) == .link,
      enrolments.read(Enrolment.fileName(id: id)).isMissing
    else { return }
    let roots = location.roots
    for folderID in try roots.state.names()
    where Path.isFile(roots.state.subfolder(folderID).path(of: Enrolment.fileName(id: id))) {
      let name = StateFolderSearch.walletName(inFolderID: folderID)
      let theirs = roots.data.subfolder(name).path(of: DataFile.keys.name)
      if name != location.name, Path.isSameFile(theirs, path) {
        throw WalletError.linksToAnotherWallet(name: name)
      }
    }
  }

  /// Whether pinctl wrote these bytes, however they were cut or altered since.
  static func isPinctls(_ content: SecretBytes) -> Bool {
    StoredFormat.startsAsStoredFile(content) || (try? SeedSlot(salvagedFrom: content)) != nil
  }
}

extension Folder {
  /// Reads a file that may be any of pinctl's, and so as large as the largest.
  func readStored(_ name: String) -> ReadResult<SecretBytes> {
    read(name, limit: SecretsFile.sizeLimit)
  }

  /// The names that a file was moved aside to, the latest first.
  func movedAsideNames(of name: String) throws(SystemError) -> [String] {
    let number = { StrayName.movedAsideNumber(of: $0, original: name) ?? 0 }
    return try names().filter { number($0) > 0 }.sorted { number($0) > number($1) }
  }
}

extension LockedFolder {
  /// Erases a file of pinctl's. If it is a link, that means the file that it leads to, and the link
  /// stays. Returns false, and erases nothing, if a link leads to something that `isOurs` disowns.
  @discardableResult
  func eraseContent(of name: String, isOurs: (SecretBytes) -> Bool = WalletFiles.isPinctls) throws
    -> Bool
  {
    guard try Path.kind(of: readOnly.path(of: name)) == .link else {
      try remove(name)
      return true
    }
    switch readOnly.readStored(name) {
    case .unreadable(let error): throw error
    case .malformed, .newer: return false
    case .value(let content) where !isOurs(content): return false
    case .value, .missing:
      try removeTarget(ofLink: name)
      return true
    }
  }

  /// Erases a file of pinctl's, and the link to it if there is one.
  func eraseWithLink(_ name: String) throws {
    if try eraseContent(of: name) { try remove(name) }
  }
}

extension SeedSlot {
  /// Whether these bytes may be a file of the wallet with this slot: pinctl's, and without the
  /// intact slot of another wallet.
  func mayOwn(_ content: SecretBytes) -> Bool {
    if let theirs = try? SeedSlot(salvagedFrom: content) { return theirs == self }
    return WalletFiles.isPinctls(content)
  }
}
