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

  /// Tells today's `secrets` from any copy of it. Empty if there is none.
  var secretsStamp: String { Path.stamp(location.data.path(of: SecretsFile.name)) }

  /// A first `set-pin` that never committed leaves at most a pending enrolment and a `secrets` with
  /// nothing in it. Anything more is a wallet, or what is left of one.
  func holdWallet() throws -> Bool {
    for name in try ownDataNames() where StrayName.original(ofDraft: name) == nil {
      // A link may have been made ahead of its file.
      if Path.followingLinks(location.data.path(of: name)) != location.data.path(of: name),
        location.data.readStored(name).isMissing
      {
        continue
      }
      guard name.hasPrefix(SecretsFile.name) else { return true }
      let isEmpty = storedSecrets(named: name).decoded(SecretsFile.isEmpty)
      if try isEmpty.valueUnlessLost() != true { return true }
    }
    return try enrolments.mayIncludeCommitted()
  }
}
