import Backend
import FoundationEssentials
import Lockout
import Platform
import ServerAPI
import Sodium

/// The API, apart from its transport. One thread calls it, so attempts cannot overlap.
package final class Service {
  private let store: Store
  private let clock: any Clock
  private let rules: EnrolmentRules
  private let log: (String) -> Void
  private var perOwner: RateLimiter<String> = RateLimiter(perSecond: 100, burst: 300)
  /// Each enrolment leaves a row for good, so one token must not make them at the full rate.
  private var enrolsPerOwner: RateLimiter<String> = RateLimiter(perSecond: 1, burst: 100)
  private var perClient: RateLimiter<String> = RateLimiter(perSecond: 2, burst: 30)
  private var noise: NoiseFilter = NoiseFilter()

  package init(
    store: Store, rules: EnrolmentRules, clock: any Clock = SystemClock(),
    log: @escaping (String) -> Void
  ) {
    (self.store, self.rules, self.clock, self.log) = (store, rules, clock, log)
  }

  /// Takes the requests that arrived together, so that their attempts can share a commit. Call it
  /// now and then with none, too, for the work that had to wait.
  package func respond(to requests: [Request]) -> [Response] {
    noise.summaries(at: clock.uptime).forEach(log)
    let exchanges = requests.map(Exchange.init)
    var batch: [Exchange] = []
    for exchange in exchanges {
      let isAttempt = exchange.route == .attempt
      // Each attempt must see how the one before it on that enrolment ended.
      if !isAttempt || batch.contains(where: { $0.token == exchange.token }) {
        attempt(batch)
        batch = []
      }
      if isAttempt {
        batch.append(exchange)
      } else {
        exchange.result = Result { try answer(exchange) }
      }
    }
    attempt(batch)
    purgeLog()
    return exchanges.map(response)
  }

  package func finish() { noise.summaries(at: .max).forEach(log) }

  /// What the requests did is committed, so a failure here changes no answer.
  private func purgeLog() {
    do {
      try store.purgeLogIfOwed()
    } catch {
      guard noise.admits(status: 503, client: "-", at: clock.uptime) else { return }
      log("event=checkpoint error=\"\(ServerError.cause(of: error))\"")
    }
  }

  /// Every count is committed before any proof is compared.
  private func attempt(_ batch: [Exchange]) {
    guard !batch.isEmpty else { return }
    do {
      try store.transaction {
        for exchange in batch {
          do { exchange.comparison = try count(exchange) } catch {
            exchange.result = .failure(error)
          }
          // SQLite may have rolled back the counts before this one.
          if case .failure(let error as ServerError) = exchange.result { throw error }
        }
      }
      guard batch.contains(where: { $0.comparison != nil }) else { return }
      // Giving up now would leave a right PIN counted.
      try store.transaction(mustHappen: true) {
        for exchange in batch {
          if let comparison = exchange.comparison { exchange.result = .success(try comparison()) }
        }
      }
    } catch {
      for exchange in batch { exchange.result = .failure(error) }
    }
  }

  /// Counts an attempt, and returns its comparison.
  private func count(_ exchange: Exchange) throws -> () throws -> Reply {
    guard var enrolment = try admit(exchange) else { throw try unknownToken(in: exchange) }
    let attempt: AttemptRequest = try exchange.body()
    let known = attempt.failures ?? 0
    guard (0...Policy.countRange.upperBound).contains(known) else { throw Refusal.malformed }
    var counter = try Counter(stored: enrolment.counter)
    enrolment.lastAttempt = clock.date
    let save = { [store] (counter: Counter) in try store.save(counter, in: &enrolment) }
    let counted = try counter.countAttempt(failures: known, at: try clock.now(), save: save)
    return {
      switch try counted.compare(proof: attempt.proof.key, save: save) {
      case .right(let share): Reply(.right, share: share)
      case .wrong: Reply(.wrong)
      case .refused(let backendCount): Reply(backendCount)
      }
    }
  }

  /// Every route but `attempt`.
  private func answer(_ exchange: Exchange) throws -> Reply {
    let found = try admit(exchange)
    if exchange.route == .health {
      try charge(&perClient, exchange.request.client)
      return Reply(.ok)
    }
    if exchange.route == .enrol, let token = exchange.token {
      if let found { try charge(&enrolsPerOwner, found.owner.id) }
      return try enrol(try exchange.body(), credential: token, owner: &exchange.owner)
    }
    guard var enrolment = found else { throw try unknownToken(in: exchange) }
    var counter = try Counter(stored: enrolment.counter)
    let save = { [store] (counter: Counter) in try store.save(counter, in: &enrolment) }
    switch exchange.route {
    case .block: try counter.block(save: save)
    case .retire: try store.retire(enrolment)
    case .retireSiblings: try store.retireSiblings(of: enrolment)
    default: return Reply(try counter.count(at: try clock.now(), save: save))
    }
    return Reply(.ok)
  }

  private func unknownToken(in exchange: Exchange) throws -> Refusal {
    guard let wasRevoked = try exchange.token.flatMap(store.wasRevoked) else {
      return .unknownToken
    }
    return wasRevoked ? .revokedToken : .retiredToken
  }

  /// Checks the request's form and its owner's rate, and returns the token's enrolment, if any.
  private func admit(_ exchange: Exchange) throws -> Store.Enrolment? {
    guard !exchange.request.isTooLarge else {
      throw Refusal(status: 413, message: "A body has at most 4 KiB.")
    }
    guard let route = exchange.route else { throw Refusal(status: 404, message: "No such route.") }
    guard exchange.request.method == route.method else {
      throw Refusal(status: 405, message: "This route takes \(route.method).")
    }
    guard let enrolment = try exchange.token.flatMap(store.enrolment) else { return nil }
    exchange.owner = enrolment.owner
    try charge(&perOwner, enrolment.owner.id)
    return enrolment
  }

  private func response(to exchange: Exchange) -> Response {
    let client = exchange.request.client
    var (status, reply, wait, detail) = (200, Reply(.ok), 0, "")
    switch exchange.result {
    case .success(let success): reply = success
    case .failure(var refusal as Refusal):
      // A good request is never charged here, so a noisy neighbour cannot lock its owner out.
      let left = refusal.status == 429 ? 0 : perClient.wait(for: client, at: clock.uptime)
      if left > 0 { refusal = .tooMany(wait: left) }
      (status, wait) = (refusal.status, refusal.wait)
      reply = Reply(.error, message: refusal.message)
      (reply.isRevoked, reply.isGone) = (refusal.isRevoked, refusal.isGone)
    case .failure(let error):
      (status, reply) = (503, Reply(.error, message: "It could not use its database."))
      detail = " error=\"\(ServerError.cause(of: error))\""
    }
    let isOwnersWork = status == 200 && exchange.owner != nil
    if isOwnersWork || noise.admits(status: status, client: client, at: clock.uptime) {
      // Nothing that the client wrote goes into the log. The label is the operator's.
      log(
        "event=\(exchange.route?.rawValue ?? "unknown") client=\(client) id=\(exchange.owner?.id ?? "-") "
          + "status=\(status) result=\(reply.result.rawValue) label=\(exchange.owner?.label ?? "-")\(detail)"
      )
    }
    return Response(
      status: status, body: (try? JSONEncoder().encode(reply)) ?? Data(),
      retryAfter: wait > 0 ? wait.secondsRoundedUp : nil)
  }

  /// Always makes a new share, so it gives no new guesses at an old one, whatever policy it asks for.
  private func enrol(_ request: EnrolRequest, credential: Key, owner: inout Store.Owner?) throws
    -> Reply
  {
    guard request.policy.isInRange, try !store.isTaken(token: request.token.key) else {
      throw Refusal.malformed
    }
    let share = Key.random()
    let counter = Counter(proof: request.proof.key, share: share, policy: request.policy)
    owner = try store.enrol(
      counter, token: request.token.key, credential: credential, date: clock.date
    ) {
      held in
      if let objection = rules.objection(to: request.policy) {
        throw Refusal(status: 403, message: objection)
      }
      guard held < Store.enrolmentsPerOwner else {
        throw Refusal(
          status: 403, message: "This wallet has too many enrolments; use a new invite.")
      }
    }
    guard owner != nil else { throw Refusal.unknownToken }
    return Reply(.ok, share: share)
  }

  private func charge(_ limiter: inout RateLimiter<String>, _ key: String) throws {
    let wait = limiter.wait(for: key, at: clock.uptime)
    guard wait == 0 else { throw Refusal.tooMany(wait: wait) }
  }
}
