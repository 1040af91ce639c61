import Coding
import PlainText
import Rules
import Sodium
import WalletFormats

/// What storing a secret came to.
package enum Storing {
  /// The wallet had none.
  case first
  case added, unchanged
  case replaced(earlierCount: Int)
}

/// What the PIN allows with secrets, short of seeing one. That takes `release`.
extension Wallet {
  /// With the removed ones.
  package func listSecrets(_ unlocked: Unlocked) throws -> [StoredSecret] {
    try secrets(unlocked).entries
  }

  /// Throws unless every secret opens. Returns the rules that hang on them.
  @discardableResult package func checkSecrets(_ unlocked: Unlocked) throws -> Rulebook {
    let secrets = try secrets(unlocked)
    guard secrets.unreadableNames.isEmpty else { throw WalletError.damaged(.secretsAltered) }
    return secrets.rulebook
  }

  /// `recovery` shows the phrase, which a locked secret takes.
  @discardableResult
  package func storeSecret(
    _ name: String, value: SecretBytes, replacing: Bool, _ unlocked: Unlocked,
    _ recovery: Recovery? = nil
  ) throws -> Storing {
    guard try !mayPhraseBeLost() else { throw WalletError.phraseMayBeLost }
    var result = Storing.unchanged
    try changeSecrets(unlocked, recovery) { secrets in
      let before = secrets
      let isThere = before.names.contains(name)
      guard replacing || !isThere else { throw SecretsFile.Failure.nameTaken }
      // It comes before any comparison, or the PIN alone could test guesses at a locked value.
      try unlocked.require(recovery, for: secrets.rulebook.lockedNames.filter { $0 == name })
      guard try secrets.set(name, to: value, replacing: true, at: clock.date) else { return [] }
      let earlierCount = secrets.entries.first { $0.name == name }?.earlier.count ?? 0
      result =
        isThere ? .replaced(earlierCount: earlierCount) : before.entries.isEmpty ? .first : .added
      return [(.secretStored, "'\(name)'\(isThere ? ", in place of its earlier value" : "")")]
    }
    return result
  }

  /// Returns what it had, which without `purging` is kept.
  @discardableResult
  package func removeSecret(
    _ name: String, purging: Bool = false, _ unlocked: Unlocked, _ recovery: Recovery? = nil
  ) throws -> (earlierCount: Int, signer: Signer?) {
    var had: (earlierCount: Int, signer: Signer?) = (0, nil)
    try changeSecrets(unlocked, recovery) { secrets in
      if !purging { try secrets.remove(name, at: clock.date) }
      had = (
        secrets.entries.first { $0.name == name }?.earlier.count ?? 0,
        secrets.rulebook[signer: name]
      )
      guard purging else { return [(.secretRemoved, "'\(name)'")] }
      try secrets.purge(name)
      return [(.secretRemoved, "'\(name)', with its earlier values")]
        + (had.signer == nil ? [] : [(.signerRemoved, "'\(name)'")])
    }
    return had
  }

  /// Brings back an earlier value, counting from 1. Returns when that was replaced or removed.
  @discardableResult
  package func undoSecret(
    _ name: String, to number: Int = 1, _ unlocked: Unlocked, _ recovery: Recovery? = nil
  ) throws -> Int {
    var until = 0
    try changeSecrets(unlocked, recovery) { secrets in
      until = try secrets.undo(name, to: number, at: clock.date)
      return [(.secretUndone, "'\(name)', to its value until \(Timestamp.iso8601(until))")]
    }
    return until
  }

  func secrets(_ unlocked: Unlocked) throws -> SecretsFile {
    let stored = files.storedSecrets()
      .decoded { try SecretsFile(stored: $0[...], walletKey: unlocked.walletKey) }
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
      let folder = try locked.nextVersion(of: new).withBytes {
        try locked.data.renameIntoPlace(DataFile.secrets.name, with: $0)
      }
      OutOfGuardedMemory.noteChangeInForce()
      let saving = Result { try folder.synchronize() }
      locked.record(events, walletKey: key)
      warnIfFails(LockedWallet.copyingStep) {
        try locked.renewCopy(of: new.rulebook, in: current, walletKey: key)
      }
      if case .failure(let error) = saving { throw WalletError.changeUncertain(error) }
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
