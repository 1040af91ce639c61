import Backend
import Lockout
import Pin
import Platform
import Sodium
import WalletFormats

/// What a right PIN yields. Nothing but `PinCheck` makes one.
package struct Unlocked {
  /// The wrong PINs that came before this one.
  package let failuresBefore: PastFailures
  package let status: Status
  let keys: WalletKeys
  let seed: TaggedSlot
  /// Its salt tells this PIN from any that is set later, and it can be enrolled anew without a hash.
  let pin: HashedPin

  fileprivate init(
    failuresBefore: PastFailures, status: Status, keys: WalletKeys, seed: TaggedSlot, pin: HashedPin
  ) {
    self.failuresBefore = failuresBefore
    self.status = status
    self.keys = keys
    self.seed = seed
    self.pin = pin
  }

  var walletKey: Key { keys.walletKey }
}

/// The one path that every PIN check takes.
package struct PinCheck: WalletJob {
  package let wallet: Wallet

  package init(of wallet: Wallet) { self.wallet = wallet }

  /// With `commitFollows` it leaves alone what the caller is about to replace or remove.
  package func run(_ typed: SecretBytes, early: EarlyHash? = nil, commitFollows: Bool = false)
    throws -> Unlocked
  {
    try wallet.withLock {
      try CountedCheck(locked: $0).run(typed, early: early, commitFollows: commitFollows)
    }
  }

  /// `run` completes a block that a crash cut short. This does the same for a caller that has seen
  /// the wallet blocked, and so will not offer a PIN.
  package func resumeBlock() {
    wallet.warnIfFails("blocking") {
      try wallet.withLock { locked in
        var current = try locked.open()
        guard try Counts(locked: locked).reconcile(of: current).state == .blocked else { return }
        try Block(locked: locked).resume(&current)
      }
    }
  }
}

private struct CountedCheck: LockedJob {
  let locked: LockedWallet

  private var counts: Counts { Counts(locked: locked) }
  private var block: Block { Block(locked: locked) }

  func run(_ typed: SecretBytes, early: EarlyHash?, commitFollows: Bool) throws -> Unlocked {
    var current = try locked.open()
    let pin = try Pin(typed, kind: current.settings.pinKind)
    let hash = OverlappingHash(
      of: pin, salt: current.keys.pinSalt, cost: current.settings.cost, early: early)
    let backend = locked.backend(for: current.settings)

    // 1. Refuse what is not a guess. What pinctl's own count refuses is never hashed.
    let standing = try counts.reconcile(
      of: current, with: backend, meanwhile: hash.runWhileHelperWorks)
    if standing.state == .blocked { wallet.warnIfFails("blocking") { try block.resume(&current) } }
    guard standing.state == .ready, let before = standing.ownCount else {
      throw WalletError.refused(current.status(standing))
    }

    // 2. Hash. Nothing is learned yet, so stopping here costs no attempt.
    let hashed = try hash.finish()

    let (keys, cleared, failuresBefore) = try locked.asOneStep {
      try attempt(hashed, with: backend, before: before, &current)
    }
    var upkeep = Upkeep(locked, current, keys: keys, pin: hashed)
    upkeep.run(after: commitFollows ? .rightPinBeforeCommit : .rightPin)
    return Unlocked(
      failuresBefore: failuresBefore, status: upkeep.current.status(cleared), keys: keys,
      seed: upkeep.seed, pin: hashed)
  }

  private func attempt(
    _ pin: HashedPin, with backend: any Backend, before: OwnCount,
    _ current: inout WalletSnapshot
  ) throws -> (keys: WalletKeys, cleared: LockoutRules.Decision, failuresBefore: PastFailures) {
    let pinKeys = current.keys.pinKeys(from: pin, deviceKey: current.enrolment.deviceKey)
    let counted: OwnCount?
    let verdict: Verdict
    do {
      // 3. Count it as a failure before anyone can know that it is not.
      counted = try record(.attemptStarts(secretsIdentity: files.secretsIdentity), before, current)
        .ownCount
      // 4. Ask the backend, which counts too and only then compares.
      verdict = try backend.attempt(
        current.enrolment.handle, proof: pinKeys.proof, failures: before.failures)
    } catch {
      // If the backend compared, it also counted. So taking our count back gives no guess away.
      wallet.warnIfFails("taking the attempt back") {
        if files.lockout(of: current.enrolment).value != before {
          try counts.save(before, of: current)
        }
      }
      throw error
    }

    // 5. Act on the answer.
    switch verdict {
    case .refused(let backendCount):
      let decision = try record(.backendRefused(backendCount), before, current)
      if decision.state == .blocked { block.carryOut(&current, wiping: false) }
      throw WalletError.refused(current.status(decision))
    case .wrong:
      let decision = current.rules.decide(.pinWasWrong, stored: counted, at: try wallet.clock.now())
      // It is counted already, so a failure here must not turn the answer into an error.
      if let ownCount = decision.ownCount {
        wallet.warnIfFails("noting the wrong PIN") { try counts.save(ownCount, of: current) }
      }
      HistoryLog(locked: locked).update { history, now in
        history.addWrongPin(failures: decision.failures, at: now)
      }
      let wipe =
        decision.state == .blocked ? block.carryOut(&current, wiping: decision.wipes) : .notDue
      throw WalletError.wrongPin(current.status(decision), wipe)
    case .right(let share):
      let decision = current.rules.decide(.pinWasRight, stored: counted, at: try wallet.clock.now())
      try clearCount(to: decision.ownCount ?? .clear, of: current)
      let failuresBefore = HistoryLog(locked: locked).closeFailures(counted: before.failures)
      guard let opened = pinKeys.slotKey(share: share).open(current.keys.pinSlot) else {
        throw WalletError.damaged(.enrolmentAltered)
      }
      let keys = try WalletKeys(stored: opened)
      guard current.isAuthentic(underWalletKey: keys.walletKey) else {
        throw WalletError.damaged(.settingsForged)
      }
      return (keys, decision, failuresBefore)
    }
  }

  /// On a full disk a file can still be removed, and is then rebuilt from the backend's cleared count.
  private func clearCount(to ownCount: OwnCount, of current: WalletSnapshot) throws {
    do {
      try counts.save(ownCount, of: current)
    } catch {
      try data.eraseContent(of: DataFile.lockout.name)
      wallet.warn(.unfinished(step: "saving the cleared count", error))
    }
  }

  /// Puts an event to the rules, and saves the entry that they ask for.
  private func record(
    _ event: LockoutRules.Event, _ stored: OwnCount?, _ current: WalletSnapshot
  ) throws -> LockoutRules.Decision {
    let decision = current.rules.decide(event, stored: stored, at: try wallet.clock.now())
    if let ownCount = decision.ownCount { try counts.save(ownCount, of: current) }
    return decision
  }
}
