import Backend
import Lockout
import Pin
import Platform
import Sodium

/// What a right PIN yields. Nothing but `Wallet.check` makes one.
package struct Unlocked {
  /// The wrong PINs that came before this one.
  package let failuresBefore: Int
  package let status: Status
  let walletKey: Key
  let enrolmentID: [UInt8]

  fileprivate init(_ wallet: OpenWallet, walletKey: Key, failuresBefore: Int) {
    self.failuresBefore = failuresBefore
    status = wallet.status(failures: 0, wait: 0)
    self.walletKey = walletKey
    enrolmentID = wallet.enrolment.id
  }
}

extension Wallet {
  /// The one path that every PIN check takes.
  package func check(_ typed: SecretBytes) throws -> Unlocked {
    // 1. Refuse what is not a guess, without hashing.
    var wallet = try openLocked()
    let pin = try Pin(typed, kind: wallet.settings.pinKind)
    let (status, before) = try wallet.standing()
    if status.state == .blocked { orWarn("blocking") { try wallet.finishBlock() } }
    guard status.state == .ready else { throw WalletError.refused(status) }

    // 2. Hash. Nothing is learned yet, so stopping here costs no attempt.
    let hashed = try HashedPin(pin, salt: wallet.keys.pinSalt, cost: wallet.settings.cost)

    // 3. Count it as a failure before anyone can know that it is not.
    let (tracker, backend) = (wallet.tracker, try wallet.backend())
    let counted = try wallet.counting(after: before)
    try tracker.save(counted)

    // 4. Ask the backend. If it compared, it also counted, so taking ours back loses nothing.
    let verdict: Verdict
    do {
      verdict = try backend.attempt(
        wallet.enrolment.handle, proof: hashed.proof, failures: before.failures)
    } catch {
      try? tracker.save(before)
      throw error
    }

    // 5. Act on the answer.
    switch verdict {
    case .refused(let tally):
      try tracker.save(before)
      let count = tally.stage == .open ? max(tally.failures, before.failures) : wallet.policy.limit
      throw WalletError.refused(wallet.status(failures: count, wait: max(1, tally.wait)))
    case .wrong:
      let wait = wallet.policy.wait(afterFailures: counted.failures) * Instant.second
      let status = wallet.status(failures: counted.failures, wait: wait)
      if status.state == .blocked { orWarn("blocking") { try wallet.block(afterWrongPin: true) } }
      throw WalletError.wrongPin(status)
    case .right(let share):
      try tracker.save(.clear)
      guard
        let walletKey = hashed.slotKey(share: share).open(wallet.keys.pinSlot).flatMap({ Key($0) })
      else { throw WalletError.damaged(.enrolmentAltered) }
      orWarn("resuming the fingerprint") { try wallet.setFingerprintMisses(0) }
      return Unlocked(wallet, walletKey: walletKey, failuresBefore: before.failures)
    }
  }
}
