import Backend
import Lockout
import Pin
import Platform
import Sodium
import WalletFormats

/// What a right PIN yields. Nothing but `Wallet.check` makes one.
package struct Unlocked {
  /// The wrong PINs that came before this one.
  package let failuresBefore: PastFailures
  package let status: Status
  let walletKey: Key
  let seed: TaggedSlot
  /// Its salt tells this PIN from any that is set later, and it can be enrolled anew without a hash.
  let pin: HashedPin

  fileprivate init(
    failuresBefore: PastFailures, status: Status, walletKey: Key, seed: TaggedSlot, pin: HashedPin
  ) {
    self.failuresBefore = failuresBefore
    self.status = status
    self.walletKey = walletKey
    self.seed = seed
    self.pin = pin
  }
}

extension Wallet {
  /// The one path that every PIN check takes.
  package func check(_ typed: SecretBytes) throws -> Unlocked {
    try withLock { try $0.check(typed) }
  }
}

extension LockedWallet {
  fileprivate func check(_ typed: SecretBytes) throws -> Unlocked {
    var current = try open()
    let pin = try Pin(typed, kind: current.settings.pinKind)
    let hash = OverlappingHash(of: pin, salt: current.keys.pinSalt, cost: current.settings.cost)
    let backend = backend(for: current.settings)

    // 1. Refuse what is not a guess. What pinctl's own count refuses is never hashed.
    let counts = try reconcileCounts(
      of: current, with: backend, meanwhile: hash.runWhileHelperWorks)
    if counts.state == .blocked { wallet.warnIfFails("blocking") { try resumeBlock(&current) } }
    guard counts.state == .ready, let before = counts.entry else {
      throw WalletError.refused(current.status(counts))
    }

    // 2. Hash. Nothing is learned yet, so stopping here costs no attempt.
    let hashed = try hash.finish()

    return try settling { try attempt(hashed, with: backend, before: before, &current) }
  }

  private func attempt(
    _ pin: HashedPin, with backend: any Backend, before: LockoutEntry,
    _ current: inout WalletSnapshot
  ) throws -> Unlocked {
    let pinKeys = current.keys.pinKeys(from: pin, deviceKey: current.enrolment.deviceKey)
    let counted: LockoutEntry?
    let verdict: Verdict
    do {
      // 3. Count it as a failure before anyone can know that it is not.
      counted = try record(.attemptStarts(secretsStamp: files.secretsStamp), before, current).entry
      // 4. Ask the backend, which counts too and only then compares.
      verdict = try backend.attempt(
        current.enrolment.handle, proof: pinKeys.proof, failures: before.failures)
    } catch {
      // If the backend compared, it also counted. So taking our count back gives no guess away.
      wallet.warnIfFails("taking the attempt back") {
        if files.lockout(of: current.enrolment).value != before { try save(before, of: current) }
      }
      throw error
    }

    // 5. Act on the answer.
    switch verdict {
    case .refused(let tally):
      let decision = try record(.backendRefused(tally), before, current)
      if decision.state == .blocked { block(&current, wiping: false) }
      throw WalletError.refused(current.status(decision))
    case .wrong:
      let decision = current.rules.decide(.pinWasWrong, stored: counted, at: try wallet.clock.now())
      // It is counted already, so a failure here must not turn the answer into an error.
      if let entry = decision.entry {
        wallet.warnIfFails("noting the wrong PIN") { try save(entry, of: current) }
      }
      updateHistory { history, now in history.addWrongPin(failures: decision.failures, at: now) }
      let wipe = decision.state == .blocked ? block(&current, wiping: decision.wipes) : .notDue
      throw WalletError.wrongPin(current.status(decision), wipe)
    case .right(let share):
      let decision = current.rules.decide(.pinWasRight, stored: counted, at: try wallet.clock.now())
      try clearCount(to: decision.entry ?? .clear, of: current)
      let failuresBefore = closeFailures(counted: before.failures)
      guard let walletKey = pinKeys.slotKey(share: share).openKey(current.keys.pinSlot) else {
        throw WalletError.damaged(.enrolmentAltered)
      }
      guard current.isAuthentic(underWalletKey: walletKey) else {
        throw WalletError.damaged(.settingsForged)
      }
      wallet.warnIfFails("saving the fingerprint's state") {
        try reviewFingerprint(in: &current, walletKey: walletKey)
      }
      let seed = reviewSeedSlots(in: &current, walletKey: walletKey)
      wallet.warnIfFails("checking the server's certificate file") {
        try reviewCertificate(in: &current, seed: seed, walletKey: walletKey)
      }
      return Unlocked(
        failuresBefore: failuresBefore, status: current.status(decision), walletKey: walletKey,
        seed: seed, pin: pin)
    }
  }

  /// On a full disk a file can still be removed, and is then rebuilt from the backend's cleared count.
  private func clearCount(to entry: LockoutEntry, of current: WalletSnapshot) throws {
    do {
      try save(entry, of: current)
    } catch {
      try data.eraseContent(of: DataFile.lockout.name)
      wallet.warn(.unfinished(step: "saving the cleared count", error))
    }
  }

  /// Puts an event to the rules, and saves the entry that they ask for.
  private func record(
    _ event: LockoutRules.Event, _ stored: LockoutEntry?, _ current: WalletSnapshot
  ) throws -> LockoutRules.Decision {
    let decision = current.rules.decide(event, stored: stored, at: try wallet.clock.now())
    if let entry = decision.entry { try save(entry, of: current) }
    return decision
  }
}
