import Coding

extension Wallet {
  package func secrets(_ unlocked: Unlocked) throws -> SecretsFile {
    let stored = files.storedSecrets()
      .decoded { try SecretsFile(stored: $0, walletKey: unlocked.walletKey) }
    // Another process may have rotated the wallet since the check.
    if case .malformed = stored, let keys = files.keys().value, keys.seedSlot != unlocked.seedSlot {
      throw WalletError.changedMeanwhile
    }
    return try stored.requireSecrets()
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

extension ReadResult {
  /// Every wallet has `secrets` from the start, so a missing one is damage and not "no secrets".
  func requireSecrets() throws -> Value {
    try require(
      ifMissing: WalletError.damaged(.secretsMissing),
      ifMalformed: WalletError.damaged(.secretsAltered))
  }
}
