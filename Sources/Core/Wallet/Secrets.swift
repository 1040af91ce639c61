import Coding

extension Wallet {
  /// Every wallet has this file from the start, so a missing one is damage and not "no secrets".
  package func secrets(_ unlocked: Unlocked) throws -> SecretsFile {
    try files.storedSecrets()
      .decoded { try SecretsFile(stored: $0, walletKey: unlocked.walletKey) }
      .require(
        ifMissing: WalletError.damaged(.secretsMissing),
        ifMalformed: WalletError.damaged(.secretsAltered))
  }

  package func changeSecrets(_ unlocked: Unlocked, _ change: (inout SecretsFile) throws -> Void)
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
