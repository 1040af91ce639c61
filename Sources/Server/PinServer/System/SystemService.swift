import Backend
import HelperProtocol
import Lockout
import Platform
import Sodium
import SystemProtocol

/// What the system service answers, apart from its socket. Requests of different owners may overlap,
/// and those of one never do.
package final class SystemService: @unchecked Sendable {
  package static let enrolmentsPerOwner: Int = 64

  private let store: SharedStore
  private let chip: Chip
  private let fingerShares: FingerShares
  private let clock: any Clock
  private let log: (String) -> Void

  package init(
    databasePath: String, connectToChip: @escaping () -> any Backend,
    clock: any Clock = SystemClock(),
    log: @escaping (String) -> Void
  ) {
    store = SharedStore(path: databasePath)
    chip = Chip(store: store, connect: connectToChip, log: log)
    fingerShares = FingerShares(clock: clock)
    (self.clock, self.log) = (clock, log)
  }

  /// While this holds, the service must not exit.
  package var holdsFingerShares: Bool { !fingerShares.isEmpty }

  package func answer(_ request: SystemRequest, from caller: Caller) -> SystemReply {
    answer(caller) { try carryOut(request, for: caller) }
  }

  /// What a message of the service's own scan comes to. `fingers` is what that scan has listed so far.
  package func answer(
    to message: ScanMessage, among fingers: [String]?, token: Key, for caller: Caller
  )
    -> SystemReply
  {
    answer(caller) {
      let digest = Store.digest(of: caller.scoped(token))
      if message == .miss {
        fingerShares.countMiss(at: digest)
        log("event=wrong-finger user=\(caller.user)")
      }
      if let fingers, !fingerShares.keep(digest, ifMadeFor: fingers) {
        return .fingersChanged
      }
      guard message == .match else { return .scan(message) }
      guard let fingers, try takesFinger(try find(caller.scoped(token))),
        let share = fingerShares.takeAfterMatch(at: digest)
      else { return .hasFingerShare(false) }
      return .fingerShare(share, fingers: fingers)
    }
  }

  private func answer(_ caller: Caller, with reply: () throws -> SystemReply) -> SystemReply {
    defer {
      // What the request did is committed, and the next one tries this again.
      _ = try? store.use { try $0.purgeLogIfOwed() }
    }
    do {
      return try reply()
    } catch let error as BackendError {
      return .common(.failed(error))
    } catch {
      let cause = ServerError.cause(of: error)
      log("event=failure user=\(caller.user) error=\"\(cause)\"")
      let hint = "Check the disk that holds /var/lib/pinctl-system, and try again."
      return .common(
        .failed(BackendError(.unavailable, "The system service failed. " + cause, hint: hint)))
    }
  }

  private func carryOut(_ request: SystemRequest, for caller: Caller) throws -> SystemReply {
    switch request {
    case .health: try store.use { _ in }
    case .enrol(let token, let proof, let policy, let predecessor, let needsChip):
      if let predecessor { fingerShares.drop(Store.digest(of: caller.scoped(predecessor))) }
      return try enrol(
        caller.scoped(token), proof: proof, policy: policy, after: predecessor.map(caller.scoped),
        needsChip: needsChip, for: caller)
    case .attempt(let token, let proof, let failures):
      let verdict = try attempt(
        at: try find(caller.scoped(token)), proof: proof, failures: failures)
      if case .wrong = verdict { log("event=wrong-pin user=\(caller.user)") }
      return .common(HelperReply(verdict))
    case .count(let token):
      return .common(.backendCount(try count(of: try find(caller.scoped(token)))))
    case .block(let token):
      let found = try find(caller.scoped(token))
      fingerShares.drop(found.digest)
      var counter = found.counter
      try counter.block(save: found.save)
      try found.chipHandle.map(chip.block)
    case .retire(let token): try retire(try find(caller.scoped(token)).digest, for: caller)
    case .listLeftovers(let tokens):
      let known = Set(tokens.map { Store.digest(of: caller.scoped($0)) })
      return .leftovers(try visible(to: caller).filter { !known.contains($0.digest) }.map(\.listed))
    case .retireLeftover(let id):
      let found = try visible(to: caller).filter { $0.listed.id == id }
      guard found.count == 1 else {
        throw BackendError(.rejected, "You have no one enrolment with that id.")
      }
      try retire(found[0].digest, for: caller)
    case .holdFingerShare(let token, let fingers):
      let digest = try find(caller.scoped(token)).digest
      return .fingerShare(fingerShares.renew(digest, for: fingers), fingers: fingers)
    case .dropFingerShare(let token): fingerShares.drop(Store.digest(of: caller.scoped(token)))
    case .hasFingerShare(let token), .scan(let token):
      return .hasFingerShare(try takesFinger(try find(caller.scoped(token))))
    }
    return .common(.done)
  }

  /// Only when a PIN would be checked too.
  private func takesFinger(_ found: Found) throws -> Bool {
    guard fingerShares.has(found.digest) else { return false }
    let count = try count(of: found)
    return count.stage == .open && count.wait == 0
  }

  private typealias Found = (
    digest: [UInt8], counter: Counter, chipHandle: SecretBytes?, save: Counter.Save
  )

  private func find(_ token: Key) throws -> Found {
    try store.use { opened in
      guard var enrolment = try opened.enrolment(token: token) else {
        throw try opened.wasRevoked(token: token) == nil ? BackendError.notKnown : .retired
      }
      let save = { [store, clock] (counter: Counter) in
        enrolment.lastAttempt = clock.date
        try store.use { store in try store.transaction { try store.save(counter, in: &enrolment) } }
      }
      return (
        enrolment.digest, try Counter(stored: enrolment.counter),
        try opened.chipHandle(of: enrolment.digest), save
      )
    }
  }

  /// The count is committed before the proof is compared, or goes to the chip.
  private func attempt(at found: Found, proof: Key, failures: Int) throws -> Verdict {
    var counter = found.counter
    let counted = try counter.countAttempt(
      failures: failures, at: try clock.now(), save: found.save)
    guard let handle = found.chipHandle else {
      return try counted.compare(proof: proof, save: found.save)
    }
    return try counted.compare(
      in: { try chip.attempt(handle, proof: proof, failures: failures) }, save: found.save)
  }

  private func count(of found: Found) throws -> BackendCount {
    var counter = found.counter
    if counter.holdsShare, let failures = try found.chipHandle.flatMap(chip.failures) {
      try counter.raise(to: failures, at: try clock.now(), save: found.save)
    }
    return try counter.count(at: try clock.now(), save: found.save)
  }

  /// Always makes a new share, so it gives no new guesses at an old one, whatever policy it asks for.
  private func enrol(
    _ token: Key, proof: Key, policy: Policy, after predecessor: Key?, needsChip: Bool,
    for caller: Caller
  ) throws -> SystemReply {
    let (wallet, earlierHandle) = try store.use { store in
      guard try !store.isTaken(token: token) else {
        throw BackendError(.rejected, "That token is taken.")
      }
      let (held, earlier) = (
        try store.held(by: caller.owner), try predecessor.flatMap(store.enrolment)
      )
      guard
        held.count < SystemService.enrolmentsPerOwner
          || held.count(where: { $0.wallet == earlier?.owner.id }) == 1
      else { throw BackendError.atTheCap }
      return (
        earlier?.owner.id ?? Random.bytes(8).hex,
        try earlier.flatMap { try store.chipHandle(of: $0.digest) }
      )
    }
    var inChip: (row: Int, handle: SecretBytes, share: Key)?
    do {
      inChip = try chip.enrol(
        proof: proof, policy: policy, owner: caller.owner, wallet: wallet,
        predecessor: earlierHandle)
    } catch {
      let cause = ServerError.cause(of: error)
      log("event=no-tpm user=\(caller.user) error=\"\(cause)\"")
      chip.removeUnused(of: caller.owner)
      guard !needsChip else { throw BackendError.leavingTheChip(because: cause) }
    }
    let share = inChip?.share ?? .random()
    let counter =
      inChip == nil
      ? Counter(proof: proof, share: share, policy: policy) : Counter(forChipWith: policy)
    try store.use { store in
      try store.transaction {
        try store.add(
          counter, token: token, for: Store.Owner(id: wallet, label: caller.label), date: clock.date
        )
        if let inChip { try store.completeChipRow(inChip.row, handle: inChip.handle, token: token) }
      }
    }
    return .enrolled(share: share, isInChip: inChip != nil)
  }

  private func retire(_ digest: [UInt8], for caller: Caller) throws {
    fingerShares.drop(digest)
    try store.use { store in try store.transaction { try store.retire(digest: digest) } }
    chip.removeUnused(of: caller.owner)
  }

  /// A subordinate id, as in a container, sees only its own.
  private func visible(to caller: Caller) throws -> [Store.Held] {
    try store.use { try $0.held(by: caller.owner) }.filter {
      caller.user == caller.owner || $0.label == caller.label
    }
  }
}

extension BackendError {
  fileprivate static let notKnown: BackendError = BackendError(
    .outOfSight,
    "The system service does not know this wallet. Its PIN was set on another machine, by another user, "
      + "or before the system was reinstalled.",
    hint: "Run 'pinctl reset-via-seed': the seed phrase sets a PIN here, and keeps the secrets.")
  fileprivate static let retired: BackendError = BackendError(
    .lost,
    "The system service has retired this wallet's enrolment, by a PIN change or 'pinctl leftovers'.",
    hint: "Run 'pinctl reset-via-seed': the seed phrase sets a new PIN, and keeps the secrets.")
  fileprivate static let atTheCap: BackendError = BackendError(
    .rejected,
    "You have \(SystemService.enrolmentsPerOwner) enrolments in the system service, and may have no more.",
    hint:
      "'pinctl leftovers' lists and retires those of wallets that are gone, and 'pinctl destroy' removes a wallet."
  )

  fileprivate static func leavingTheChip(because cause: String) -> BackendError {
    BackendError(
      .unavailable,
      "This wallet is in a TPM, and the system service cannot keep it in one. " + cause,
      hint:
        "Nothing was changed. To go on without the TPM, run 'pinctl reset-via-seed --backend system'."
    )
  }
}
