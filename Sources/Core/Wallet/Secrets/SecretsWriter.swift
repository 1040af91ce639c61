import Coding
import Platform
import Sodium
import WalletFormats

/// Writes `secrets`, and keeps the copy of its rulebook in step.
struct SecretsWriter: LockedJob {
  let locked: LockedWallet

  /// The bytes to store, which name the file that these secrets were read from as their ancestor.
  func nextVersion(of secrets: SecretsFile, keys: WalletKeys, isUnchanged: Bool = false) throws
    -> Pieces
  {
    secrets.stored(
      ancestors: try secrets.source.map(files.ancestors) ?? Ancestors(), keys: keys,
      isUnchanged: isUnchanged)
  }

  func save(_ secrets: SecretsFile, keys: WalletKeys) throws {
    try data.replace(DataFile.secrets.name, with: nextVersion(of: secrets, keys: keys))
    renewRulebook(of: secrets, walletKey: keys.walletKey)
  }

  /// For a change that the owner has asked for, which is in force from its rename on.
  func save(
    _ secrets: SecretsFile, keys: WalletKeys,
    recording events: [(kind: Event.Kind, detail: Event.Detail)]
  ) throws {
    let (stored, walletKey) = (try nextVersion(of: secrets, keys: keys), keys.walletKey)
    let folder = try data.renameIntoPlace(DataFile.secrets.name, filledBy: stored.write)
    OutOfGuardedMemory.noteChangeInForce()
    let saving = Result { try folder.synchronize() }
    HistoryLog(locked: locked).record(events, walletKey: walletKey)
    renewRulebook(of: secrets, walletKey: walletKey)
    if case .failure(let error) = saving { throw WalletError.changeUncertain(error) }
  }

  /// Saves the same secrets in today's format, and under the key that is in use.
  func saveUnchanged(_ secrets: SecretsFile, keys: WalletKeys) throws {
    let walletKey = keys.walletKey
    // The history goes first, since only an old `secrets` brings the next right PIN here.
    if files.history().value?.showsTimes == true {
      try LedgerWriter(locked: locked).adopt(walletKey: walletKey)
      HistoryLog(locked: locked).update { history, _ in history.sealTimes(walletKey: walletKey) }
    }
    let stored = try nextVersion(of: secrets, keys: keys, isUnchanged: true)
    try data.replace(DataFile.secrets.name, with: stored)
    renewRulebook(of: secrets, walletKey: walletKey)
    if let checksum = try files.secretsChecksum() {
      try BackupNotes(locked: locked).carryOver(from: secrets.source?.checksum, to: checksum)
    }
  }

  private func renewRulebook(of secrets: SecretsFile, walletKey: Key) {
    wallet.warnIfFails(RulebookWriter.step) {
      try RulebookWriter(locked: locked).renew(secrets.rulebook, walletKey: walletKey)
    }
  }
}
