import Foundation
import Lockout
import Platform
import ServerAPI
import Simulation
import Sodium
import TestSupport
import Testing

@testable import PinServer

private final class Log {
  var lines: [String] = []
}

private final class Rig {
  let log = Log()
  let box: Sandbox
  let clock = SimulatedClock()
  let store: Store
  let service: Service
  let (token, proof) = (HexKey(.random()).text, HexKey(.random()).text)

  init() throws {
    box = try Sandbox()
    store = try Store(path: box.path + "/pins.db", creating: true)
    service = Service(store: store, rules: EnrolmentRules(maxLimit: 10), clock: clock) { [log] in
      log.lines.append($0)
    }
  }

  func invite() throws -> String {
    HexKey(try store.invite(label: "x", date: clock.date, lifetime: 60)).text
  }

  @discardableResult
  func send(_ route: Route, _ bearer: String, _ body: String = "", from client: String = "a")
    -> Response
  {
    var request = Request(
      client: client, method: route.method, path: route.path, authorization: "Bearer " + bearer)
    request.body = Array(body.utf8)
    return service.respond(to: [request])[0]
  }

  @discardableResult
  func enrol(
    _ voucher: String, as token: String = HexKey(.random()).text, delay: Int = 30, limit: Int = 10
  ) -> Int {
    send(
      .enrol, voucher,
      #"{"token":"\#(token)","proof":"\#(proof)","delay_after":1,"delay":\#(delay),"max_delay":99,"limit":\#(limit)}"#
    ).status
  }

  func guess(_ more: String = "") throws -> Reply.Result {
    try JSONDecoder().decode(
      Reply.self,
      from: send(.attempt, token, #"{"proof":"\#(HexKey(.random()).text)"\#(more)}"#).body
    ).result
  }
}

@Test func invitesAreSingleUseAndExpire() throws {
  let rig = try Rig()
  let (first, second) = (try rig.invite(), try rig.invite())
  let statuses = [
    rig.enrol(first, limit: 11), rig.enrol(first, limit: 0), rig.enrol(first), rig.enrol(first),
  ]
  #expect(statuses == [403, 400, 200, 401])
  rig.clock.advance(nanoseconds: 60 * Instant.second)
  #expect(rig.enrol(second) == 401)
}

@Test func aClientCannotLoosenAnEnrolment() throws {
  let rig = try Rig()
  rig.enrol(try rig.invite(), as: rig.token)
  #expect(try rig.guess() == .wrong)
  #expect(rig.enrol(rig.token, as: rig.token, delay: 0) == 400)
  #expect(rig.enrol(rig.token, delay: 0) == 200)
  #expect(try rig.guess(#","failures":0,"delay":0"#) == .waiting)
  #expect(try rig.guess(#","failures":-1"#) == .error)
  rig.clock.since1970 += 86_400 * Instant.second
  #expect(try rig.guess() == .waiting)
  rig.clock.advance(nanoseconds: 30 * Instant.second)
  #expect(try rig.guess() == .wrong)
}

@Test func oneTokenCannotFillTheDatabase() throws {
  let rig = try Rig()
  rig.enrol(try rig.invite(), as: rig.token)
  #expect((0..<120).count { _ in rig.enrol(rig.token) == 200 } == 100)
  var held = 0
  try rig.store.forEachEnrolment { _ in held += 1 }
  #expect(held == 16)
  #expect(rig.send(.count, rig.token).status == 200)
}

@Test func aLaterEnrolmentNeverPushesOutAnEarlierOne() throws {
  let rig = try Rig()
  var tokens = [rig.token]
  rig.enrol(try rig.invite(), as: rig.token)
  let statuses = (0..<16).map { _ in
    let (voucher, next) = (tokens[tokens.count - 1], HexKey(.random()).text)
    tokens.append(next)
    return rig.enrol(voucher, as: next)
  }
  #expect(statuses == Array(repeating: 200, count: 15) + [403])
}

@Test(arguments: [Route.retire, .retireSiblings, nil])
func aTokenThatIsGoneNeverReturns(route: Route?) throws {
  let (rig, successor) = (try Rig(), HexKey(.random()).text)
  rig.enrol(try rig.invite(), as: rig.token)
  rig.enrol(rig.token, as: successor)
  if let route {
    #expect(rig.send(route, route == .retire ? rig.token : successor).status == 200)
  } else {
    #expect(try rig.store.revoke("x", date: rig.clock.date).count == 1)
  }
  #expect(rig.send(.count, rig.token).status == 401)
  #expect(rig.enrol(try rig.invite(), as: rig.token) == 400)
}

@Test func aNoisyClientIsLimitedAndCostsNobodyElse() throws {
  let rig = try Rig()
  rig.enrol(try rig.invite(), as: rig.token)
  let replies = (0..<40).map { _ in rig.send(.attempt, HexKey(.random()).text) }
  #expect(
    replies.map(\.status) == Array(repeating: 401, count: 30) + Array(repeating: 429, count: 10))
  #expect(replies.last?.retryAfter == 1)
  #expect(rig.send(.health, "", from: "b").status == 200)
  #expect(
    String(decoding: rig.send(.count, rig.token).body, as: UTF8.self).contains(#""failures":0"#))
  rig.clock.advance(nanoseconds: Instant.second)
  #expect(rig.send(.health, "").status == 200)
}

@Test func anEnrolmentHasARateOfItsOwn() throws {
  let (rig, other) = (try Rig(), HexKey(.random()).text)
  for token in [rig.token, other] { rig.enrol(try rig.invite(), as: token) }
  #expect((0..<320).count { rig.send(.count, rig.token, from: "c\($0)").status == 200 } == 300)
  #expect(rig.send(.count, other).status == 200)
}

@Test func theLimiterStaysBoundedAndRemembersWhoIsNoisy() {
  var limiter = RateLimiter<Int>(perSecond: 1, burst: 1, capacity: 100)
  let allowed = (1...5000).count { key in
    _ = limiter.wait(for: key, at: 0)
    return limiter.wait(for: 0, at: 0) == 0
  }
  #expect(allowed == 1)
  #expect(limiter.count <= 100)
}

@Test func aBatchCountsEachAttemptAndKeepsItsOrder() throws {
  let (rig, other) = (try Rig(), HexKey(.random()).text)
  rig.enrol(try rig.invite(), as: rig.token, delay: 0, limit: 3)
  rig.enrol(try rig.invite(), as: other)
  let wrong = HexKey(.random()).text
  let guesses = [
    (rig.token, wrong), (other, rig.proof), (rig.token.uppercased(), wrong), (wrong, wrong),
    (rig.token, wrong), (rig.token, rig.proof),
  ]
  let requests = guesses.map { token, proof in
    var request = Request(
      client: "a", method: "POST", path: "/v1/attempt", authorization: "Bearer " + token)
    request.body = Array(#"{"proof":"\#(proof)"}"#.utf8)
    return request
  }
  let results = try rig.service.respond(to: requests).map {
    try JSONDecoder().decode(Reply.self, from: $0.body).result
  }
  #expect(results == [.wrong, .right, .wrong, .error, .wrong, .exhausted])
}

@Test func aFloodOfRefusalsIsSummedUpAndHidesNoOwner() throws {
  let rig = try Rig()
  rig.enrol(try rig.invite(), as: rig.token)
  for number in 0..<3000 { rig.send(.count, "", from: number < 2000 ? "loud" : "c\(number)") }
  #expect(try rig.guess() == .wrong)
  #expect(rig.log.lines.count == 22)
  #expect(rig.log.lines[21].hasSuffix("result=wrong label=x"))
  rig.clock.advance(nanoseconds: 10 * Instant.second)
  _ = rig.service.respond(to: [])
  #expect(
    rig.log.lines[22...] == [
      "event=summary status=401 count=1020 busiest_client=loud busiest_count=20",
      "event=summary status=429 count=1960 busiest_client=loud busiest_count=1960",
    ])
}

@Test(arguments: [
  (Policy.wallet, true), (.backoff, true),
  (Policy(delayAfter: 3, delay: 30, maxDelay: 30, limit: 3), true),
  (Policy(delayAfter: 3, delay: 29, maxDelay: 3600, limit: 10), false),
  (Policy(delayAfter: 3, delay: 30, maxDelay: 29, limit: 10), false),
  (Policy(delayAfter: 6, delay: 30, maxDelay: 30, limit: 10), false),
  (Policy(delayAfter: 100, delay: 30, maxDelay: 30, limit: 4), false),
])
func aMinimumDelayTakesWaitsThatMatter(policy: Policy, passes: Bool) {
  #expect((EnrolmentRules(maxLimit: 100, minDelay: 30).objection(to: policy) == nil) == passes)
  #expect(EnrolmentRules(maxLimit: 100).objection(to: policy) == nil)
}
