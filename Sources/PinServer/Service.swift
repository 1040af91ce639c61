import Backend
import FoundationEssentials
import Lockout
import Platform
import ServerAPI
import Sodium

package struct Request {
  /// A user id on a Unix socket, or an address.
  package var client: String
  package var method: String
  package var path: String
  package var authorization: String?
  package var body: [UInt8] = []
  package var isTooLarge: Bool = false

  package init(client: String, method: String, path: String, authorization: String?) {
    (self.client, self.method, self.path, self.authorization) = (
      client, method, path, authorization
    )
  }
}

package struct Response {
  package let status: Int
  package let body: Data
  package let retryAfter: Int?
}

/// The API, apart from its transport. One thread calls it, so attempts cannot overlap.
package final class Service {
  /// A PIN change needs two for a moment, and each crash may leave one more.
  private static let enrolmentsPerOwner: Int = 16

  private struct Refusal: Error {
    let status: Int
    let message: String
    var wait: Int = 0

    static let unknown: Refusal = Refusal(status: 401, message: "Unknown token.")
    static let malformed: Refusal = Refusal(status: 400, message: "Malformed request.")

    static func tooMany(wait: Int) -> Refusal {
      Refusal(status: 429, message: "Too many requests.", wait: wait)
    }
  }

  private let store: Store
  private let clock: any Clock
  private let maxLimit: Int
  private let log: (String) -> Void
  private var perOwner: RateLimiter<String> = RateLimiter(perSecond: 100, burst: 300)
  private var perClient: RateLimiter<String> = RateLimiter(perSecond: 2, burst: 30)

  package init(
    store: Store, maxLimit: Int, clock: any Clock = SystemClock(), log: @escaping (String) -> Void
  ) {
    (self.store, self.maxLimit, self.clock, self.log) = (store, maxLimit, clock, log)
  }

  package func respond(to request: Request) -> Response {
    let route = Route.allCases.first { $0.path == request.path }
    var (owner, detail) = (Store.Owner?.none, "")
    var (status, reply, wait) = (200, Reply(.ok), 0)
    do {
      reply = try answer(request, route: route, owner: &owner)
    } catch var refusal as Refusal {
      // A good token is never charged here, so a noisy neighbour cannot lock its owner out.
      if refusal.status != 429,
        case let left = perClient.wait(for: request.client, at: clock.uptime), left > 0
      {
        refusal = .tooMany(wait: left)
      }
      (status, reply, wait) = (
        refusal.status, Reply(.error, message: refusal.message), refusal.wait
      )
    } catch {
      (status, reply) = (503, Reply(.error, message: "It could not use its database."))
      detail = " error=\"\((error as? ServerError)?.message ?? "A stored counter is unreadable.")\""
    }
    // Nothing that the client wrote goes into the log.
    log(
      "event=\(route?.rawValue ?? "unknown") client=\(request.client) id=\(owner?.id ?? "-") "
        + "status=\(status) result=\(reply.result.rawValue)\(detail)")
    return Response(
      status: status, body: (try? JSONEncoder().encode(reply)) ?? Data(),
      retryAfter: wait > 0 ? wait.secondsRoundedUp : nil)
  }

  private func answer(_ request: Request, route: Route?, owner: inout Store.Owner?) throws -> Reply
  {
    guard !request.isTooLarge else {
      throw Refusal(status: 413, message: "A body has at most 4 KiB.")
    }
    guard let route else { throw Refusal(status: 404, message: "No such route.") }
    guard request.method == route.method else {
      throw Refusal(status: 405, message: "This route takes \(route.method).")
    }
    if route == .health {
      try charge(&perClient, request.client)
      return Reply(.ok)
    }
    guard let header = request.authorization?.utf8,
      header.prefix(7).map({ $0 | 0x20 }) == Array("bearer ".utf8),
      let token = HexKey(text: header.dropFirst(7))?.key
    else { throw Refusal.unknown }
    let found = try store.enrolment(token: token)
    owner = found?.owner
    if let owner { try charge(&perOwner, owner.id) }
    if route == .enrol { return try enrol(try decode(request.body), voucher: token, owner: &owner) }

    guard var enrolment = found else { throw Refusal.unknown }
    var counter = try Counter(stored: enrolment.counter)
    let save = { [store] (counter: Counter) in try store.save(counter, in: &enrolment) }
    switch route {
    case .attempt:
      let attempt: AttemptRequest = try decode(request.body)
      let known = attempt.failures ?? 0
      guard (0...Policy.countRange.upperBound).contains(known) else { throw Refusal.malformed }
      switch try counter.attempt(
        proof: attempt.proof.key, failures: known, at: try clock.now(), save: save)
      {
      case .right(let share): return Reply(.right, share: share)
      case .wrong: return Reply(.wrong)
      case .refused(let tally): return Reply(tally)
      }
    case .block: try counter.block(save: save)
    case .retire: try store.retire(enrolment)
    default: return Reply(try counter.count(at: try clock.now(), save: save))
    }
    try store.purgeLog()
    return Reply(.ok)
  }

  /// Always makes a new share, so it gives no new guesses at an old one, whatever policy it asks for.
  private func enrol(_ request: EnrolRequest, voucher: Key, owner: inout Store.Owner?) throws
    -> Reply
  {
    guard request.policy.isInRange, try store.enrolment(token: request.token.key) == nil else {
      throw Refusal.malformed
    }
    let share = Key.random()
    let counter = Counter(proof: request.proof.key, share: share, policy: request.policy)
    owner = try store.enrol(counter, token: request.token.key, voucher: voucher, date: clock.date) {
      held in
      guard request.policy.limit <= maxLimit else {
        throw Refusal(status: 403, message: "It allows a --limit of at most \(maxLimit).")
      }
      guard held < Service.enrolmentsPerOwner else {
        throw Refusal(
          status: 403, message: "This wallet has too many enrolments; use a new invite.")
      }
    }
    guard owner != nil else { throw Refusal.unknown }
    return Reply(.ok, share: share)
  }

  private func charge(_ limiter: inout RateLimiter<String>, _ key: String) throws {
    let wait = limiter.wait(for: key, at: clock.uptime)
    guard wait == 0 else { throw Refusal.tooMany(wait: wait) }
  }

  private func decode<Body: Decodable>(_ body: [UInt8]) throws -> Body {
    do { return try JSONDecoder().decode(Body.self, from: Data(body)) } catch {
      throw Refusal.malformed
    }
  }
}
