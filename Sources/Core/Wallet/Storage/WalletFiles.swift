import Coding
import Lockout
import Platform
import Sodium
import WalletFormats

/// Reads a wallet's files one at a time, whatever shape they are in. It cannot write.
struct WalletFiles {
  let location: Location

  var enrolments: Enrolments { Enrolments(folder: location.state, folderID: location.folderID) }

  func keys() -> ReadResult<KeysFile> {
    location.data.read(DataFile.keys.name).decoded(KeysFile.init(stored:))
  }

  func lockout(of enrolment: Enrolment) -> ReadResult<OwnCount> {
    location.data.read(DataFile.lockout.name).decoded(enrolment.lockoutFile.decode)
  }

  func storedSecrets(named name: String = DataFile.secrets.name) -> ReadResult<SecretBytes> {
    location.data.readStored(name)
  }

  func secrets(under keys: WalletKeys) -> ReadResult<SecretsFile> {
    storedSecrets().decoded { try SecretsFile(stored: $0[...], keys: keys) }
  }

  /// The keys for a new PIN, which open today's `secrets` too. If that cannot be read, a PIN change
  /// must work all the same.
  func renewing(_ keys: WalletKeys) -> WalletKeys {
    keys.renewed(opening: (try? secretsHead()).flatMap(SecretsFile.keySeal))
  }

  func secretsOutline(_ file: DataFile) -> ReadResult<SecretsFile.Outline> {
    location.data.read(file.name, by: SecretsFile.outline)
  }

  /// The start of `secrets`, which tells its version. Nil if there is no such file.
  func secretsHead() throws -> [UInt8]? {
    try location.data.open(DataFile.secrets.name)?.bytes(at: 0, count: SecretsFile.headSize)
  }

  /// Only the end is read, so that `status` is as fast with any number of secrets.
  func secretsChecksum() throws -> [UInt8]? {
    guard let file = try location.data.open(DataFile.secrets.name) else { return nil }
    return try file.bytes(at: max(0, (file.fileSize ?? 0) - Digest.size), count: Digest.size)
  }

  func history(_ file: DataFile = .history) -> ReadResult<History> {
    location.data.readStored(file.name).decoded(History.init(stored:))
  }

  /// A wallet to which nothing has happened yet has no such file.
  func intactHistory(_ file: DataFile = .history) throws -> History {
    let stored = history(file)
    if case .malformed = stored { throw WalletError.damaged(.historyAltered) }
    return try stored.valueUnlessLost() ?? History()
  }

  func backupNote() -> ReadResult<BackupNote> {
    location.state.read(BackupNote.name, limit: BackupNote.sizeLimit).decoded(
      BackupNote.init(stored:))
  }

  func backupPlaces() -> ReadResult<BackupPlaces> {
    location.state.read(BackupPlaces.name, limit: BackupPlaces.sizeLimit).decoded(
      BackupPlaces.init(stored:))
  }

  /// Tells today's `secrets` from any copy of it. Empty if there is none.
  var secretsIdentity: String { Path.identity(location.data.path(of: DataFile.secrets.name)) }

  /// Whether the folders hold a wallet, or what is left of one. A first `set-pin` or a `restore` that
  /// never committed leaves files too, and those are no wallet.
  func holdWallet() throws -> Bool {
    try ownDataNames().contains(where: isSignOfWallet) || enrolments.mayIncludeCommitted()
  }

  private func isSignOfWallet(_ name: String) throws -> Bool {
    // A temporary file has none of these names.
    guard let file = DataFile(rawValue: StrayName.original(ofMovedAside: name) ?? name),
      file.signOfWallet != .never
    else { return false }
    // A link may have been made ahead of its file.
    let path = location.data.path(of: name)
    if Path.followingLinks(path) != path, location.data.readStored(name).isMissing { return false }
    guard file.signOfWallet == .unlessEmpty else { return true }
    return try location.data.read(name, by: SecretsFile.outline).valueUnlessLost()?.isEmpty != true
  }
}
