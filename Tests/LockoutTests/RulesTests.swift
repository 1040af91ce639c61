import Lockout
import Platform
import Testing

private let policy = Policy(delayAfter: 2, delay: 30, maxDelay: 3600, limit: 4)
/// Every row is decided at second 100.
private let now = 100

private func at(_ seconds: Int) -> Instant {
  Instant(bootID: "a", nanoseconds: seconds * Instant.second)
}

private func ownCount(
  _ failures: Int, since: Int = now, backend: Int? = nil, wrong: Int = 0, stamp: String = ""
)
  -> OwnCount
{
  OwnCount(
    FailureRecord(failures: failures, since: at(since)), backendFailures: backend ?? failures,
    wrongPins: wrong, wipeTarget: stamp)
}

private func backendCount(_ failures: Int, _ stage: BackendCount.Stage = .open, wait: Int = 0)
  -> BackendCount
{
  BackendCount(failures: failures, stage: stage, wait: wait * Instant.second)
}

private func waiting(_ seconds: Int) -> LockoutState {
  .waiting(nanoseconds: seconds * Instant.second)
}

private struct Row: CustomTestStringConvertible {
  let testDescription: String
  var walletWipes = true
  var backendAdopts = true
  let stored: OwnCount?
  let event: LockoutRules.Event
  let state: LockoutState
  let failures: Int
  var saves: OwnCount?
  var wipes = false
}

private let looks: [Row] = [
  Row(
    testDescription: "wrong PINs from before a right one are past", stored: ownCount(3, wrong: 3),
    event: .look(backend: backendCount(0)), state: waiting(60), failures: 3,
    saves: ownCount(3, backend: 0)),
  Row(
    testDescription: "an entry that knows of the backend's higher count still loses to it",
    stored: ownCount(0, since: 0, backend: 3), event: .look(backend: backendCount(3)),
    state: waiting(60),
    failures: 3, saves: ownCount(3)),
  Row(
    testDescription: "without the backend's count ours stands", stored: ownCount(2, since: 90),
    event: .look(backend: nil), state: waiting(20), failures: 2, saves: ownCount(2, since: 90)),
  Row(
    testDescription: "failures that only the backend saw are not known as wrong PINs",
    stored: ownCount(1, wrong: 1), event: .look(backend: backendCount(3)), state: waiting(60),
    failures: 3,
    saves: ownCount(3, wrong: 1)),
  Row(
    testDescription: "counts that agree keep their wait", stored: ownCount(2, since: 90),
    event: .look(backend: backendCount(2)), state: waiting(20), failures: 2,
    saves: ownCount(2, since: 90)),
  Row(
    testDescription: "a wait that is over", stored: ownCount(2, since: 70),
    event: .look(backend: backendCount(2)), state: .ready, failures: 2,
    saves: ownCount(2, since: 70)),
  Row(
    testDescription: "the backend's longer wait wins", stored: ownCount(2, since: 90),
    event: .look(backend: backendCount(2, wait: 25)), state: waiting(25), failures: 2,
    saves: ownCount(2, since: 90)),
  Row(
    testDescription: "a wait from the future starts now", stored: ownCount(2, since: 500),
    event: .look(backend: backendCount(2)), state: waiting(30), failures: 2, saves: ownCount(2)),
  Row(
    testDescription: "a lost entry takes the backend's count, with its full wait", stored: nil,
    event: .look(backend: backendCount(3)), state: waiting(60), failures: 3, saves: ownCount(3)),
  Row(
    testDescription: "an old entry takes the backend's higher count", stored: ownCount(1, since: 0),
    event: .look(backend: backendCount(2)), state: waiting(30), failures: 2, saves: ownCount(2)),
  Row(
    testDescription: "a rewound backend lowers nothing", stored: ownCount(3, since: 0),
    event: .look(backend: backendCount(0)), state: waiting(60), failures: 3,
    saves: ownCount(3, backend: 0)),
  Row(
    testDescription: "our count blocks without the backend", stored: ownCount(4),
    event: .look(backend: nil), state: .blocked, failures: 4),
  Row(
    testDescription: "the backend's count blocks", stored: .clear,
    event: .look(backend: backendCount(4)),
    state: .blocked, failures: 4),
  Row(
    testDescription: "a closed backend blocks at any count", stored: .clear,
    event: .look(backend: backendCount(1, .blocked)), state: .blocked, failures: 4),
]

private let attempts: [Row] = [
  Row(
    testDescription: "an attempt counts before its answer", stored: .clear,
    event: .attemptStarts(secretsIdentity: "s"), state: .ready, failures: 1, saves: ownCount(1)),
  Row(
    testDescription: "a backend that was behind catches up", stored: ownCount(2, backend: 0),
    event: .attemptStarts(secretsIdentity: "s"), state: waiting(60), failures: 3, saves: ownCount(3)
  ),
  Row(
    testDescription: "a TPM that was behind stays behind", backendAdopts: false,
    stored: ownCount(2, backend: 0), event: .attemptStarts(secretsIdentity: "s"),
    state: waiting(60),
    failures: 3, saves: ownCount(3, backend: 1)),
  Row(
    testDescription: "the last attempt notes what it may wipe", stored: ownCount(3, wrong: 3),
    event: .attemptStarts(secretsIdentity: "s"), state: .blocked, failures: 4,
    saves: ownCount(4, wrong: 3, stamp: "s")),
  Row(
    testDescription: "a wallet that only blocks notes nothing", walletWipes: false,
    stored: ownCount(3), event: .attemptStarts(secretsIdentity: "s"), state: .blocked, failures: 4,
    saves: ownCount(4)),
  Row(
    testDescription: "a right PIN clears, even as the last attempt",
    stored: ownCount(4, wrong: 3, stamp: "s"),
    event: .pinWasRight, state: .ready, failures: 0, saves: .clear),
  Row(
    testDescription: "a wrong PIN starts its wait", walletWipes: false, stored: ownCount(2),
    event: .pinWasWrong, state: waiting(30), failures: 2),
  Row(
    testDescription: "a wallet that wipes notes each wrong PIN", stored: ownCount(2, wrong: 1),
    event: .pinWasWrong, state: waiting(30), failures: 2, saves: ownCount(2, wrong: 2)),
  Row(
    testDescription: "after an unfinished attempt the last one notes nothing",
    stored: ownCount(3, wrong: 2), event: .attemptStarts(secretsIdentity: "s"), state: .blocked,
    failures: 4, saves: ownCount(4, wrong: 2)),
  Row(
    testDescription: "after an unfinished attempt a wrong last PIN only blocks",
    stored: ownCount(4, wrong: 2), event: .pinWasWrong, state: .blocked, failures: 4),
  Row(
    testDescription: "a wrong last PIN wipes", stored: ownCount(4, wrong: 3, stamp: "s"),
    event: .pinWasWrong,
    state: .blocked, failures: 4, wipes: true),
  Row(
    testDescription: "a wrong last PIN only blocks if so set", walletWipes: false,
    stored: ownCount(4),
    event: .pinWasWrong, state: .blocked, failures: 4),
  Row(
    testDescription: "a refused attempt is taken back", stored: ownCount(1),
    event: .backendRefused(backendCount(2, wait: 7)), state: waiting(7), failures: 2,
    saves: ownCount(1)),
  Row(
    testDescription: "a refusal for good blocks, and never wipes", stored: ownCount(3),
    event: .backendRefused(backendCount(4, .exhausted)), state: .blocked, failures: 4,
    saves: ownCount(3)),
]

private let resumedBlocks: [Row] = [
  Row(
    testDescription: "a wipe that got as far as secrets goes on to its copies",
    stored: ownCount(4, wrong: 3, stamp: "s"),
    event: .blockResumes(backend: backendCount(4, .exhausted), secretsIdentity: ""),
    state: .blocked,
    failures: 4, wipes: true),
  Row(
    testDescription: "a stamp from version 1 wipes nothing", stored: ownCount(4, stamp: "s"),
    event: .blockResumes(backend: backendCount(4, .exhausted), secretsIdentity: "s"),
    state: .blocked,
    failures: 4),
  Row(
    testDescription: "a crash before the wipe leaves it owed",
    stored: ownCount(4, wrong: 3, stamp: "s"),
    event: .blockResumes(backend: backendCount(4, .exhausted), secretsIdentity: "s"),
    state: .blocked,
    failures: 4, wipes: true),
  Row(
    testDescription: "a last attempt that was never compared wipes nothing",
    stored: ownCount(4, wrong: 3, stamp: "s"),
    event: .blockResumes(backend: backendCount(4, .blocked), secretsIdentity: "s"), state: .blocked,
    failures: 4),
  Row(
    testDescription: "a last attempt that was right wipes nothing",
    stored: ownCount(4, wrong: 3, stamp: "s"),
    event: .blockResumes(backend: backendCount(0), secretsIdentity: "s"), state: .blocked,
    failures: 4),
  Row(
    testDescription: "restored secrets are spared", stored: ownCount(4, wrong: 3, stamp: "s"),
    event: .blockResumes(backend: backendCount(4, .exhausted), secretsIdentity: "other"),
    state: .blocked,
    failures: 4),
  Row(
    testDescription: "without a stamp nothing is owed", stored: ownCount(4),
    event: .blockResumes(backend: backendCount(4, .exhausted), secretsIdentity: ""),
    state: .blocked,
    failures: 4),
]

@Test(arguments: looks + attempts + resumedBlocks)
private func theRulesDecideAsTheTableSays(row: Row) {
  let rules = LockoutRules(
    policy: policy, wipesAtLimit: row.walletWipes, backendAdoptsHigherCount: row.backendAdopts)
  let decision = rules.decide(row.event, stored: row.stored, at: at(now))
  #expect(decision.state == row.state)
  #expect(decision.failures == row.failures)
  #expect(decision.ownCount == row.saves)
  #expect(decision.wipes == row.wipes)
}
