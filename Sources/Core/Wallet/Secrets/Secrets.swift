import Coding
import Sodium
import WalletFormats

/// What the PIN allows with secrets, short of seeing one. That takes `release`.
extension Wallet {
  package func secretNames(_ unlocked: Unlocked) throws -> [String] { try secrets(unlocked).names }

  /// Throws unless every secret opens.
  package func checkSecrets(_ unlocked: Unlocked) throws {
    guard try secrets(unlocked).unreadableNames.isEmpty else {
      throw WalletError.damaged(.secretsAltered)
    }
  }

  package func storeSecret(
    _ name: String, value: SecretBytes, replacing: Bool, _ unlocked: Unlocked
  ) throws {
    try changeSecrets(unlocked) { try $0.set(name, to: value, replacing: replacing) }
  }

  package func removeSecret(_ name: String, _ unlocked: Unlocked) throws {
    try changeSecrets(unlocked) { try $0.remove(name) }
  }

  func secrets(_ unlocked: Unlocked) throws -> SecretsFile {
    let stored = files.storedSecrets()
      .decoded { try SecretsFile(stored: $0, walletKey: unlocked.walletKey) }
    // Another process may have rotated the wallet since the check.
    if case .malformed = stored, let keys = files.keys().value,
      !keys.belongs(to: unlocked.walletKey)
    {
      throw WalletError.changedMeanwhile
    }
    return try stored.requireSecrets()
  }

  func changeSecrets(_ unlocked: Unlocked, _ change: (inout SecretsFile) throws -> Void)
    throws
  {
    try withLock { locked in
      _ = try locked.open(after: unlocked)
      var secrets = try secrets(unlocked)
      try change(&secrets)
      try locked.save(secrets)
    }
  }
}

extension ReadResult {
  /// Every wallet has `secrets` from the start, so a missing one is damage and not "no secrets".
  func requireSecrets() throws -> Value {
    try require(
      ifMissing: WalletError.damaged(.secretsMissing),
      ifMalformed: WalletError.damaged(.secretsAltered))
  }
}
