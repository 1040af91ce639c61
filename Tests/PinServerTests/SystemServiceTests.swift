import Backend
import Glibc
import Lockout
import PinServer
import Platform
import Simulation
import Sodium
import SystemProtocol
import TestSupport
import Testing

let alice = Caller(user: 1000, owner: 1000)
private let alicesContainer = Caller(user: 100_000, owner: 1000)
let bob = Caller(user: 1001, owner: 1001)

struct SystemSubject {
  let box: Sandbox
  let service: SystemService
  let clock = SimulatedClock()
  let proof = Key.random()

  init() throws {
    box = try Sandbox()
    service = SystemService(
      databasePath: box.path + "/pins.db", connectToChip: { MissingChip() }, clock: clock,
      log: { _ in })
  }

  func ask(_ request: SystemRequest, as caller: Caller = alice) -> String {
    switch service.answer(request, from: caller) {
    case .common(.failed(let error)): "\(error.kind): \(error.message)"
    case .common(.right): "right"
    case .common(.backendCount(let count)):
      "\(count.stage) \(count.failures) \(count.wait / Instant.second)"
    case .common(let reply): "\(reply)"
    case .enrolled: "enrolled"
    case .leftovers(let all): all.map(\.id).joined(separator: " ")
    case .busy: "busy"
    case .hasFingerShare(let has): "\(has)"
    case let other: "\(other)"
    }
  }

  func tryToEnrol(_ token: Key = .random(), after earlier: Key? = nil, as caller: Caller = alice)
    -> String
  {
    ask(
      .enrol(token: token, proof: proof, policy: .wallet, predecessor: earlier, needsChip: false),
      as: caller)
  }

  @discardableResult
  func enrol(after earlier: Key? = nil, as caller: Caller = alice) throws -> Key {
    let token = Key.random()
    try #require(tryToEnrol(token, after: earlier, as: caller) == "enrolled")
    return token
  }
}

@Suite struct SystemServiceRules {
  @Test(arguments: [bob, alicesContainer])
  func anotherUserCannotTellAnEnrolmentFromNone(other: Caller) throws {
    let subject = try SystemSubject()
    let (live, retired) = (try subject.enrol(), try subject.enrol())
    #expect(subject.ask(.retire(token: retired)) == "done")
    let id = subject.ask(.listLeftovers(besides: []))
    func answers(for token: Key, id: String) -> [String] {
      let requests: [SystemRequest] = [
        .count(token: token), .attempt(token: token, proof: subject.proof, failures: 9),
        .block(token: token),
        .retire(token: token), .retireLeftover(id: id), .listLeftovers(besides: []),
      ]
      return requests.map { subject.ask($0, as: other) }
    }
    let forNone = answers(for: .random(), id: "00000000")
    #expect(answers(for: live, id: id) == forNone)
    #expect(answers(for: retired, id: id) == forNone)
    #expect(subject.tryToEnrol(live, as: other) == "enrolled")
    #expect(subject.ask(.count(token: live)) == "open 0 0")
    #expect(subject.ask(.attempt(token: live, proof: subject.proof, failures: 0)) == "right")
  }

  @Test func itKeepsTheWaitsByItsOwnClock() throws {
    let subject = try SystemSubject()
    let token = try subject.enrol()
    let guess = { subject.ask(.attempt(token: token, proof: .random(), failures: 0)) }
    #expect((0..<4).map { _ in guess() } == ["wrong", "wrong", "wrong", "open 3 30"])
    subject.clock.advance(nanoseconds: 30 * Instant.second)
    #expect([guess(), guess()] == ["wrong", "open 4 60"])
  }

  @Test func atTheCapNothingIsEvictedAndEachMayHaveOneSuccessor() throws {
    let subject = try SystemSubject()
    let tokens = try (1..<SystemService.enrolmentsPerOwner).map { _ in try subject.enrol() }
    try subject.enrol(as: alicesContainer)
    #expect(subject.tryToEnrol().hasPrefix("rejected"))
    #expect(subject.tryToEnrol(as: alicesContainer).hasPrefix("rejected"))
    try subject.enrol(as: bob)

    let successor = try subject.enrol(after: tokens[0])
    try subject.enrol(after: tokens[1])
    #expect(subject.tryToEnrol(after: tokens[0]).hasPrefix("rejected"))
    #expect(subject.tryToEnrol(after: successor).hasPrefix("rejected"))
    #expect(Set(tokens.map { subject.ask(.count(token: $0)) }) == ["open 0 0"])

    let leftovers = subject.ask(.listLeftovers(besides: tokens.dropLast())).split(separator: " ")
    #expect(leftovers.count == 4)
    for id in leftovers { #expect(subject.ask(.retireLeftover(id: String(id))) == "done") }
    try subject.enrol()
  }

  @Test func subordinateIDsHaveTheirOwner() throws {
    let box = try Sandbox()
    var ids = SubordinateIDs(path: box.path + "/subuid")
    #expect(ids.caller(100_000).owner == 100_000)
    try box.write(
      "subuid", "# note\nroot:100000:65536\r\n1001:200000:10\n\nnobody-now:300000:10\nbad:1:x")
    let users: [uid_t] = [99_999, 100_000, 165_535, 165_536, 200_009, 300_005, 1]
    #expect(users.map { ids.caller($0).owner } == [99_999, 0, 0, 165_536, 1001, 300_000, 1])
  }
}
