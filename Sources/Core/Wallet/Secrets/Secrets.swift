import Coding
import Rules
import Sodium
import WalletFormats

/// What the PIN allows with secrets, short of seeing one. That takes `release`.
extension Wallet {
  package func secretNames(_ unlocked: Unlocked) throws -> [String] { try secrets(unlocked).names }

  /// Throws unless every secret opens. Returns the rules that hang on them.
  @discardableResult package func checkSecrets(_ unlocked: Unlocked) throws -> Rulebook {
    let secrets = try secrets(unlocked)
    guard secrets.unreadableNames.isEmpty else { throw WalletError.damaged(.secretsAltered) }
    return secrets.rulebook
  }

  /// `recovery` shows the phrase, which a locked secret takes.
  package func storeSecret(
    _ name: String, value: SecretBytes, replacing: Bool, _ unlocked: Unlocked,
    _ recovery: Recovery? = nil
  ) throws {
    try changeSecrets(unlocked, recovery) { secrets in
      let remark = secrets.names.contains(name) ? ", in place of its earlier value" : ""
      try secrets.set(name, to: value, replacing: replacing)
      return [(.secretStored, "'\(name)'\(remark)")]
    }
  }

  /// Returns whether it had a signer, which goes with it.
  @discardableResult
  package func removeSecret(_ name: String, _ unlocked: Unlocked, _ recovery: Recovery? = nil)
    throws -> Bool
  {
    var hadSigner = false
    try changeSecrets(unlocked, recovery) { secrets in
      hadSigner = secrets.rulebook[signer: name] != nil
      try secrets.remove(name)
      return [(.secretRemoved, "'\(name)'")] + (hadSigner ? [(.signerRemoved, "'\(name)'")] : [])
    }
    return hadSigner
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

  /// The one way that a secret, a signer or a payee changes. `change` returns its events, and none if it
  /// has changed nothing.
  func changeSecrets(
    _ unlocked: Unlocked, _ recovery: Recovery?,
    _ change: (inout SecretsFile) throws -> [(kind: Event.Kind, detail: Event.Detail)]
  ) throws {
    try withLock { locked in
      let current = try locked.open(after: unlocked)
      let (old, key) = (try secrets(unlocked), unlocked.walletKey)
      var new = old
      let events = try change(&new)
      try unlocked.require(recovery, for: old.locksTouched(byBecoming: new))
      guard !events.isEmpty else { return }
      // A first daily limit must find a record, or it would count as used.
      if old.rulebook.namesWithDailyLimit != new.rulebook.namesWithDailyLimit {
        try locked.save(try locked.spending(under: old.rulebook, walletKey: key), walletKey: key)
      }
      try locked.save(new)
      locked.record(events, walletKey: key)
      warnIfFails(LockedWallet.copyingStep) {
        try locked.renewCopy(of: new.rulebook, in: current, walletKey: key)
      }
    }
  }
}

extension Unlocked {
  /// Throws if there are locks, and this wallet's phrase has not been shown.
  func require(_ recovery: Recovery?, for lockedNames: [String]) throws {
    guard !lockedNames.isEmpty else { return }
    guard let recovery else { throw WalletError.needsPhrase(lockedNames: lockedNames) }
    guard recovery.walletKey == walletKey else { throw WalletError.wrongPhrase }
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
