import Backend
import Coding
import Lockout
import Platform
import Sodium

/// Which entries of a wallet's folders pinctl wrote. It removes no others: a folder may be a link to
/// one that other programs use too.
extension WalletFiles {
  /// Those in the data folder, drafts and moved-aside files included.
  func ownDataNames() throws -> [String] {
    try ownNames(in: location.data) {
      $0 == KeysFile.name || $0 == LockoutFile.name || $0 == SecretsFile.name
    }
  }

  /// Those in the state folder, except for the lock.
  func ownStateNames() throws -> [String] {
    try ownNames(in: location.state) { name in
      let (id, suffix) = (name.prefix(32), name.dropFirst(32))
      return name == PathHint.fileName
        || (id.allSatisfy(\.isHexDigit)
          && [Enrolment.suffix, FileBackend.suffix].contains(String(suffix)))
    }
  }

  private func ownNames(in folder: Folder, isOwnName: (String) -> Bool) throws -> [String] {
    try folder.names().filter { name in
      let beforeMove = StrayName.original(ofMovedAside: name)
      guard isOwnName(beforeMove ?? StrayName.original(ofDraft: name) ?? name),
        let kind = try Path.kind(of: folder.path(of: name)), kind != .other
      else { return false }
      guard beforeMove != nil else { return true }
      // A reset moves aside whatever it finds in a file's place, so only the content can tell.
      let content = folder.readStored(name)
      if case .unreadable = content { return true }
      return content.value.map(WalletFiles.isPinctls) ?? false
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
  /// stays. Returns false if a link leads to something that pinctl did not write.
  @discardableResult
  func eraseContent(of name: String) throws -> Bool {
    guard try Path.kind(of: readOnly.path(of: name)) == .link else {
      try remove(name)
      return true
    }
    switch readOnly.readStored(name) {
    case .unreadable(let error): throw error
    case .malformed, .newer: return false
    case .value(let content) where !WalletFiles.isPinctls(content): return false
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
