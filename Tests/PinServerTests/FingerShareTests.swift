import HelperProtocol
import PinServer
import Platform
import Sodium
import SystemProtocol
import Testing

private let fingers = ["left-thumb", "right-index-finger"]

private struct Armed {
  let subject: SystemSubject
  let token: Key
  var share = Key.random()

  init() throws {
    subject = try SystemSubject()
    token = try subject.enrol()
    share = try #require(hold())
  }

  func hold() -> Key? {
    subject.service.answer(.holdFingerShare(token: token, fingers: fingers), from: alice).share
  }

  @discardableResult
  func see(_ message: ScanMessage, among listed: [String]? = fingers, for caller: Caller = alice)
    -> Key?
  {
    subject.service.answer(to: message, among: listed, token: token, for: caller).share
  }

  func fail(times: Int) {
    for _ in 0..<times { _ = subject.ask(.attempt(token: token, proof: .random(), failures: 0)) }
  }
}

extension SystemReply {
  fileprivate var share: Key? { if case .fingerShare(let share, _) = self { share } else { nil } }
}

@Suite struct FingerShareRules {
  @Test func onlyAMatchForItsOwnerReleasesIt() throws {
    let armed = try Armed()
    for message: ScanMessage in [.fingers(fingers), .ready, .miss, .failed(reason: "")] {
      #expect(armed.see(message) == nil)
    }
    #expect(armed.see(.match, for: bob) == nil)
    #expect(armed.see(.match, among: nil) == nil)
    #expect(armed.see(.match) == armed.share)
    #expect(armed.hold() != armed.share)
  }

  @Test(arguments: [
    "48 hours", "five misses", "lock", "a block", "a new PIN", "retiring", "another finger",
    "no finger",
  ])
  func thePinComesBack(after cause: String) throws {
    let armed = try Armed()
    let (subject, token) = (armed.subject, armed.token)
    for _ in 0..<4 { armed.see(.miss) }
    subject.clock.advance(nanoseconds: (48 * 3600 - 1) * Instant.second)
    #expect(subject.ask(.scan(token: token)) == "true")
    switch cause {
    case "48 hours": subject.clock.advance(nanoseconds: Instant.second)
    case "five misses": armed.see(.miss)
    case "lock": _ = subject.ask(.dropFingerShare(token: token))
    case "a block": _ = subject.ask(.block(token: token))
    case "a new PIN": try subject.enrol(after: token)
    case "retiring": _ = subject.ask(.retire(token: token))
    case "no finger": armed.see(.fingers([]), among: [])
    default: armed.see(.fingers(["left-thumb"]), among: ["left-thumb"])
    }
    #expect(armed.see(.match) == nil)
    #expect(!subject.service.holdsFingerShares)
  }

  @Test func aFingerWaitsWithThePinAndNeverClearsItsCount() throws {
    let armed = try Armed()
    armed.fail(times: 3)
    #expect(armed.subject.ask(.scan(token: armed.token)) == "false")
    #expect(armed.see(.match) == nil)
    armed.subject.clock.advance(nanoseconds: 30 * Instant.second)
    #expect(armed.see(.match) == armed.share)
    #expect(armed.subject.ask(.count(token: armed.token)) == "open 3 0")
  }
}
