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

/// What the PIN allows with secrets, short of seeing one. That takes the `Gate`.
package struct Secrets: WalletJob {
  package let wallet: Wallet
  private let unlocked: Unlocked

  package init(of wallet: Wallet, _ unlocked: Unlocked) {
    self.wallet = wallet
    self.unlocked = unlocked
  }

  /// With the removed ones.
  package func list() throws -> [StoredSecret] {
    try read().entries
  }

  /// Throws unless every secret opens. Returns the rules that hang on them.
  @discardableResult package func checkAll() throws -> Rulebook {
    let secrets = try read()
    guard secrets.unreadableNames.isEmpty else { throw WalletError.damaged(.secretsAltered) }
    return secrets.rulebook
  }

  /// `recovery` shows the phrase, which a locked secret takes.
  @discardableResult
  package func store(
    _ name: String, value: SecretBytes, replacing: Bool, _ recovery: Recovery? = nil
  ) throws -> Storing {
    guard try !PhraseChecks(of: wallet).mayBeLost() else { throw WalletError.phraseMayBeLost }
    var result = Storing.unchanged
    try change(recovery) { secrets in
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
  package func remove(
    _ name: String, purging: Bool = false, _ recovery: Recovery? = nil
  ) throws -> (earlierCount: Int, signer: Signer?) {
    var had: (earlierCount: Int, signer: Signer?) = (0, nil)
    try change(recovery) { secrets in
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
  package func undo(
    _ name: String, to number: Int = 1, _ recovery: Recovery? = nil
  ) throws -> Int {
    var until = 0
    try change(recovery) { secrets in
      until = try secrets.undo(name, to: number, at: clock.date)
      return [(.secretUndone, "'\(name)', to its value until \(Timestamp.iso8601(until))")]
    }
    return until
  }

  func read() throws -> SecretsFile {
    let stored = files.secrets(under: unlocked.keys)
    if case .malformed = stored, let keys = files.keys().value {
      // Another process may have replaced the keys since the check.
      guard keys.pinSalt == unlocked.pin.salt else { throw WalletError.changedMeanwhile }
      if let outline = files.secretsOutline(.secrets).value, outline.seedSlot == keys.seedSlot,
        unlocked.keys.secretsKey(for: outline.keySeal) == nil
      {
        throw WalletError.damaged(.secretsOfAnotherPin)
      }
    }
    return try stored.requireSecrets()
  }

  /// The one way that a secret, a signer or a payee changes. `edit` returns its events, and none if it
  /// has changed nothing.
  func change(
    _ recovery: Recovery?,
    _ edit: (inout SecretsFile) throws -> [(kind: Event.Kind, detail: Event.Detail)]
  ) throws {
    try wallet.withLock { locked in
      let current = try locked.open(after: unlocked)
      let (old, key) = (try read(), unlocked.walletKey)
      var new = old
      let events = try edit(&new)
      try unlocked.require(recovery, for: old.locksTouched(byBecoming: new))
      guard !events.isEmpty else { return }
      let moved = old.signersWithAnotherKey(in: new)
      // A first daily limit must find a record, or it would count as used.
      if old.rulebook.namesWithDailyLimit != new.rulebook.namesWithDailyLimit
        || (!moved.isEmpty && !files.storedSpending().isMissing)
      {
        let writer = RulebookWriter(locked: locked)
        var spending = try writer.spending(under: old.rulebook, walletKey: key)
        for name in moved { spending.forgetAccount(of: name) }
        try writer.save(spending, walletKey: key)
      }
      try FingerReachWriter(locked: locked).renew(in: current, keys: unlocked.keys) {
        try SecretsWriter(locked: locked).save(new, keys: unlocked.keys, recording: events)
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
