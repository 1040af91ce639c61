import Coding
import Platform
import Sodium
import WalletFormats

/// Writes `secrets`, and keeps the copy of its rulebook in step.
struct SecretsWriter: LockedJob {
  let locked: LockedWallet

  /// The bytes to store, which name the file that these secrets were read from as their ancestor.
  func nextVersion(of secrets: SecretsFile) throws -> SecretBytes {
    secrets.stored(ancestors: try secrets.source.map(files.ancestors) ?? Ancestors())
  }

  func save(_ secrets: SecretsFile, walletKey: Key) throws {
    try data.replace(DataFile.secrets.name, with: nextVersion(of: secrets))
    renewRulebook(of: secrets, walletKey: walletKey)
  }

  /// For a change that the owner has asked for, which is in force from its rename on.
  func save(
    _ secrets: SecretsFile, walletKey: Key,
    recording events: [(kind: Event.Kind, detail: Event.Detail)]
  ) throws {
    let folder = try nextVersion(of: secrets).withBytes {
      try data.renameIntoPlace(DataFile.secrets.name, with: $0)
    }
    OutOfGuardedMemory.noteChangeInForce()
    let saving = Result { try folder.synchronize() }
    HistoryLog(locked: locked).record(events, walletKey: walletKey)
    renewRulebook(of: secrets, walletKey: walletKey)
    if case .failure(let error) = saving { throw WalletError.changeUncertain(error) }
  }

  /// Saves the same secrets in today's format.
  func saveUnchanged(_ secrets: SecretsFile, walletKey: Key) throws {
    // The history goes first, since only an old `secrets` brings the next right PIN here.
    if files.history().value?.showsTimes == true {
      HistoryLog(locked: locked).update { history, _ in history.sealTimes(walletKey: walletKey) }
    }
    let stored = try nextVersion(of: secrets)
    try data.replace(DataFile.secrets.name, with: stored)
    try BackupNotes(locked: locked).carryOver(
      from: secrets.source?.checksum, to: Array(stored.suffix(Digest.size)))
    renewRulebook(of: secrets, walletKey: walletKey)
  }

  private func renewRulebook(of secrets: SecretsFile, walletKey: Key) {
    wallet.warnIfFails(RulebookWriter.step) {
      try RulebookWriter(locked: locked).renew(secrets.rulebook, walletKey: walletKey)
    }
  }
}
