import Backend
import Glibc
import HelperProtocol
import Lockout
import Platform
import Simulation
import Sodium
import SystemProtocol
import TestSupport
import Testing

extension Key {
  fileprivate var hex: String { withBytes { Array($0).hex } }
}

/// One suite for all backends, through the protocol alone.
private struct Subject {
  let box: Sandbox
  let backend: any Backend
  let proof = Key.random()
  let clock = SimulatedClock()

  init(_ kind: BackendKind) throws {
    box = try Sandbox()
    _ = try box.startBackend(kind)
    let folder = Folder(box.path + "/.local")
    try box.home.create(folder)
    let lock = try #require(try FileLock(in: folder, waiting: .never))
    guard kind != .file else {
      backend = FileBackend(folder: LockedFolder(folder, guardedBy: lock), clock: SystemClock())
      return
    }
    guard kind != .system else {
      backend = SystemBackend(BackendSettings(kind: kind, address: box.systemSocket))
      return
    }
    // Helpers inherit this process's environment, so a wrapper gives them the sandbox's bus.
    let name = "pinctl-backend-" + kind.name
    let bus = box.environment["DBUS_SESSION_BUS_ADDRESS"] ?? ""
    try box.must(
      "cat > \(name); chmod +x \(name)", "#!/bin/sh",
      "echo $$ >> \(box.path)/started",
      "DBUS_SESSION_BUS_ADDRESS=\(bus) exec \(Path.absolute(binaries))/\(name)")
    backend = HelperBackend(
      BackendSettings(
        kind: kind, address: kind == .tpm ? box.tcti : "unix:\(box.path)/server.sock"),
      credential: SecretBytes(box.read("invite").utf8), lock: lock, beside: box.path + "/pinctl",
      clock: clock)
  }

  func enrol(delay: Int = 0, after predecessor: SecretBytes? = nil) throws -> (
    handle: SecretBytes, share: Key
  ) {
    let policy = Policy(delayAfter: 1, delay: delay, maxDelay: delay, limit: 3)
    return try backend.enrol(proof: proof, policy: policy, predecessor: predecessor) { _ in }
  }

  /// The process ids of those that were started.
  var helpers: [pid_t] { box.read("started").split(separator: "\n").compactMap { pid_t($0) } }

  func waitForLastHelperToEnd() throws {
    try eventually("the helper ends") {
      try box.sh("ps -L -o state= -p \(helpers.last ?? 0)").out == "Z\n"
    }
  }

  func attempt(_ handle: SecretBytes, right: Bool) throws -> String {
    switch try backend.attempt(handle, proof: right ? proof : .random(), failures: 0) {
    case .right(let share): share.hex
    case .wrong: "wrong"
    case .refused(let backendCount): backendCount.stage == .open ? "waiting" : "blocked"
    }
  }
}

@Test(arguments: BackendKind.testable)
func countsWrongProofsAndClearsOnTheLastAllowed(kind: BackendKind) throws {
  let subject = try Subject(kind)
  let (handle, share) = try subject.enrol()
  for failures in 1...2 {
    #expect(try subject.attempt(handle, right: false) == "wrong")
    #expect(
      try subject.backend.count(handle) == BackendCount(failures: failures, stage: .open, wait: 0))
  }
  #expect(try subject.attempt(handle, right: true) == share.hex)
  #expect(try subject.backend.count(handle).failures == 0)
}

@Test(arguments: BackendKind.testable)
func refusesForGoodAtTheLimit(kind: BackendKind) throws {
  let subject = try Subject(kind)
  let handle = try subject.enrol().handle
  #expect(
    try (0..<4).map { _ in try subject.attempt(handle, right: false) } == [
      "wrong", "wrong", "wrong", "blocked",
    ])
  #expect(
    try subject.backend.count(handle) == BackendCount(failures: 3, stage: .exhausted, wait: 0))
  try subject.backend.block(handle)
  let successor = try subject.enrol(after: handle)
  #expect(try subject.attempt(handle, right: true) == "blocked")
  #expect(try subject.attempt(successor.handle, right: true) == successor.share.hex)
}

@Test(arguments: BackendKind.testable)
func blockingEndsTheShare(kind: BackendKind) throws {
  let subject = try Subject(kind)
  let handle = try subject.enrol().handle
  try subject.backend.block(handle)
  do {
    #expect(try subject.attempt(handle, right: true) == "blocked")
  } catch let error as BackendError {
    #expect(kind == .tpm)
    #expect(error.kind == .lost)
  }
}

@Test(arguments: BackendKind.testable)
func aPredecessorLivesUntilItIsRetired(kind: BackendKind) throws {
  let subject = try Subject(kind)
  let old = try subject.enrol()
  _ = try subject.attempt(old.handle, right: false)
  let new = try subject.enrol(after: old.handle)
  #expect(new.share != old.share)
  #expect(try [old, new].map { try subject.backend.count($0.handle).failures } == [1, 0])
  for _ in 0..<2 { try subject.backend.retire(old.handle) }
  #expect(
    #expect(throws: BackendError.self) { try subject.backend.count(old.handle) }?.kind == .lost)
  #expect(try subject.box.enrolments(in: kind) == 1)
  #expect(try subject.attempt(new.handle, right: true) == new.share.hex)
}

@Test(arguments: BackendKind.testable)
func createsNothingThatWasNotRemembered(kind: BackendKind) throws {
  let subject = try Subject(kind)
  #expect(throws: TestFailure.self) {
    try subject.backend.enrol(proof: subject.proof, policy: .wallet, predecessor: nil) { _ in
      throw TestFailure("disk full")
    }
  }
  #expect(try subject.box.enrolments(in: kind) == 0)

  var remembered = SecretBytes()
  _ = try subject.backend.enrol(proof: subject.proof, policy: .wallet, predecessor: nil) {
    remembered = $0
  }
  #expect(try subject.box.enrolments(in: kind) == 1)
  try subject.backend.retire(remembered)
  #expect(try subject.box.enrolments(in: kind) == 0)
}

@Test(arguments: BackendKind.testable)
func allButTheTPMKeepTheWaits(kind: BackendKind) throws {
  let subject = try Subject(kind)
  let handle = try subject.enrol(delay: 3600).handle
  #expect(
    try (0..<2).map { _ in try subject.attempt(handle, right: false) } == [
      "wrong", kind == .tpm ? "wrong" : "waiting",
    ])
}

@Test(arguments: [true, false])
func aCounterSavesBeforeItCompares(isRight: Bool) throws {
  let (proof, now) = (Key.random(), Instant(bootID: "a", nanoseconds: 1))
  var counter = Counter(proof: proof, share: .random(), policy: .wallet)
  var saved: [Int] = []
  func save(_ counter: Counter) throws {
    var copy = try Counter(stored: counter.stored)
    saved.append(try copy.count(at: now) { _ in }.failures)
  }
  let attempt = try counter.countAttempt(failures: 0, at: now, save: save)
  #expect(saved == [1])
  _ = try attempt.compare(proof: isRight ? proof : .random(), save: save)
  #expect(saved == (isRight ? [1, 0] : [1]))
}

/// A helper ends if it is left waiting too long.
@Test(arguments: [BackendKind.keyring, .tpm, .server])
func anAttemptGetsANewHelperIfTheOneThatCountedIsGone(kind: BackendKind) throws {
  let subject = try Subject(kind)
  let (handle, share) = try subject.enrol()
  #expect(try subject.backend.count(handle).failures == 0)
  kill(try #require(subject.helpers.last), SIGKILL)
  try subject.waitForLastHelperToEnd()
  #expect(try subject.attempt(handle, right: true) == share.hex)
}

@Test func aCountIsAskedAgainIfItsHelperGaveUpWhilePinctlWasAway() throws {
  let subject = try Subject(.keyring)
  let handle = try subject.enrol().handle
  try subject.box.must("mv session-bus away")
  let backendCount = try subject.backend.count(handle) {
    subject.clock.advance(nanoseconds: 6 * Instant.second)
    // The helper ends once it has sent its failure.
    try? subject.waitForLastHelperToEnd()
    _ = try? subject.box.must("mv away session-bus")
  }
  #expect(backendCount.failures == 0)
  #expect(subject.helpers.count == 3, "one enrolled, one gave up, and one answered")
}
