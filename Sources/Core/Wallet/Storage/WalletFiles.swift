import Coding
import Lockout
import Platform
import Sodium

/// Reads a wallet's files one at a time, whatever shape they are in. It cannot write.
struct WalletFiles {
  let location: Location

  var enrolments: Enrolments { Enrolments(folder: location.state, folderID: location.folderID) }

  func keys() -> ReadResult<KeysFile> {
    location.data.read(KeysFile.name).decoded(KeysFile.init(stored:))
  }

  func lockout(of enrolment: Enrolment) -> ReadResult<LockoutEntry> {
    location.data.read(LockoutFile.name).decoded(enrolment.lockoutFile.decode)
  }

  func storedSecrets(named name: String = SecretsFile.name) -> ReadResult<SecretBytes> {
    location.data.readStored(name)
  }

  /// Only the end is read, so that `status` is as fast with any number of secrets.
  func secretsChecksum() throws -> [UInt8]? {
    try location.data.open(SecretsFile.name)?.lastBytes(Digest.size)
  }

  func history() -> ReadResult<History> {
    location.data.readStored(History.name).decoded(History.init(stored:))
  }

  /// A wallet to which nothing has happened yet has no such file.
  func intactHistory() throws -> History {
    let stored = history()
    if case .malformed = stored { throw WalletError.damaged(.historyAltered) }
    return try stored.valueUnlessLost() ?? History()
  }

  func backupNote() -> ReadResult<BackupNote> {
    location.state.read(BackupNote.name).decoded(BackupNote.init(stored:))
  }

  /// Tells today's `secrets` from any copy of it. Empty if there is none.
  var secretsStamp: String { Path.stamp(location.data.path(of: SecretsFile.name)) }

  /// A first `set-pin` or a `restore` that never committed leaves at most a pending enrolment, staged
  /// files and a `secrets` with nothing in it. Anything more is a wallet, or what is left of one,
  /// except for a history, which opens nothing.
  func holdWallet() throws -> Bool {
    for name in try ownDataNames() where StrayName.original(ofDraft: name) == nil {
      if name.hasPrefix(History.name) || name == Staged.secrets { continue }
      // A link may have been made ahead of its file.
      if Path.followingLinks(location.data.path(of: name)) != location.data.path(of: name),
        location.data.readStored(name).isMissing
      {
        continue
      }
      guard name.hasPrefix(SecretsFile.name) else { return true }
      let isEmpty = storedSecrets(named: name).decoded { try SecretsFile.outline(of: $0).isEmpty }
      if try isEmpty.valueUnlessLost() != true { return true }
    }
    return try enrolments.mayIncludeCommitted()
  }
}
