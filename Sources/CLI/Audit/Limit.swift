/// How many guesses a program checks, and after which waits.
///
/// A wrong guess looks the same whether it was checked or refused. So each guess that counts here is one in
/// whose place the right PIN got in, on another account with the same past.
struct Limit {
  /// The wait before one guess: it is over after `atMost` seconds, and was not after `atLeast`.
  struct Wait {
    static let none: Wait = Wait(atLeast: 0, atMost: 0)

    let atLeast: Double
    let atMost: Double

    /// Sits it out and tries a wrong PIN. Returns what the program printed.
    @discardableResult
    fileprivate func guess(at account: Account, on bench: Bench) throws -> String {
      try bench.sleep(until: account.lastWrong + atMost)
      return try account.tryWrong().text
    }
  }

  /// So many of the guesses before the last are each shown to count. Earlier ones are taken to.
  private static let shownGuesses: Int = 12
  /// Short waits are told apart finely, since each is sat out many times.
  private static let pauses: [Double] = [
    0.3, 1.2, 2.2, 3.2, 5.3, 8.5, 15, 31, 62, 125, 310, 620, 1820,
  ]

  private(set) var waits: [Wait] = []
  /// The right PIN stayed out for so many seconds after the last of those. Nil if that was never seen.
  private(set) var blockedFor: Double?
  /// The most wrong PINs in a row that were tried, if the right one still got in after them.
  private(set) var endlessAfter: Int?
  /// What a guess got that the right PIN could not follow.
  private(set) var lastOutput: String?
  private(set) var seconds: Double = 0
  /// Accounts that have had each guess so far, and nothing else.
  private var pool: [Account] = []
  /// Whether a try during a wait counts, or starts it afresh. Each try then takes an account of its own.
  private var isTouchy: Bool = false

  var tries: Int { waits.count }
  /// Those before the first wait or the block.
  var atOnce: Int { max(1, waits.prefix { $0.atMost == 0 }.count) }
  var hasWaits: Bool { atOnce < tries }
  /// How long the first wait or the block is known to last. Nil if nothing stops a guesser.
  var firstStop: Double? { hasWaits ? waits[atOnce].atLeast : blockedFor }

  var guessTimes: [Double] { waits.reduce(into: []) { $0.append(($0.last ?? 0) + $1.atMost) } }

  /// The most guesses that it explains within that time. Nil if that is not known.
  func allowed(within time: Double) -> Int? {
    var (left, count) = (time, 0)
    for wait in waits {
      left -= wait.atLeast
      // A wait that goes by whole seconds may end sooner than it did.
      guard left >= 0 else { return count + 1 }
      count += 1
    }
    return blockedFor ?? -1 > left ? count : nil
  }

  /// Whether the right PIN stays out for that long after the last try.
  func lasts(_ time: Double, on bench: Bench) throws -> Bool {
    guard blockedFor != nil else { return false }
    return try bench.withAccount { account in
      for wait in waits { try wait.guess(at: account, on: bench) }
      // A wait that goes by whole seconds may end sooner another time.
      try bench.sleep(until: account.lastWrong + time + 1)
      return try !account.tryRight().isAccepted
    }
  }

  /// It stops at one try past `most`, unless a block is near.
  init(of bench: Bench, most: Int, longestPause: Double) throws {
    let (start, farthest) = (now, max(100, 2 * most))
    let burst = try Limit.longestBurst(on: bench, from: most, upTo: farthest)
    let goal = (burst < farthest ? max(most, burst + 1) : most) + 1
    waits = Array(repeating: .none, count: max(0, min(burst + 1, goal) - Limit.shownGuesses))
    // A program with waits and no limit gets as long as a few of the longest pauses.
    while tries < goal, guessTimes.last ?? 0 < 2.7 * longestPause {
      guard let wait = try nextWait(upTo: longestPause, toGo: goal - tries, bench) else { break }
      waits.append(wait)
      if tries < goal { try guess(after: wait, bench) }
    }
    try bench.closeAll()
    pool = []
    if burst >= farthest, !hasWaits, blockedFor == nil { endlessAfter = farthest }
    seconds = now - start
  }

  /// The most wrong PINs in a row after which the right one gets in at once.
  private static func longestBurst(on bench: Bench, from first: Int, upTo farthest: Int) throws
    -> Int
  {
    var (passed, stopped, next) = (0, farthest + 1, first)
    while stopped - passed > 1 {
      if try bench.withAccount({ try $0.tryWrong(times: next) && $0.tryRight().isAccepted }) {
        passed = next
      } else {
        stopped = next
      }
      next = stopped > farthest ? farthest : min((passed + stopped) / 2, 2 * passed + first)
    }
    return passed
  }

  private mutating func guess(after wait: Wait, _ bench: Bench) throws {
    for account in pool { lastOutput = try wait.guess(at: account, on: bench) }
  }

  /// The last to have guessed, so that all others have waited at least as long.
  private mutating func takeAccount(toGo: Int, _ bench: Bench) throws -> Account {
    if pool.isEmpty {
      let count =
        bench.program.hasOutsideState
        ? 1 : isTouchy ? 2 * Limit.shownGuesses : min(toGo, Limit.shownGuesses) + 1
      pool = try (0..<count).map { _ in try bench.newAccount() }
      for wait in waits { try guess(after: wait, bench) }
    }
    return pool.removeLast()
  }

  /// Nil if the right PIN stays out.
  private mutating func nextWait(upTo longest: Double, toGo: Int, _ bench: Bench) throws -> Wait? {
    var (probe, refusedAfter): (Account?, Double) = (nil, 0)
    for pause in [0] + Limit.pauses.filter({ $0 < longest }) + [longest] {
      let account = try probe ?? takeAccount(toGo: toGo, bench)
      try bench.sleep(until: account.lastWrong + pause)
      let waited = now - account.lastWrong
      let gotIn = try account.tryRight().isAccepted
      probe = gotIn || isTouchy || pause == longest ? nil : account
      if probe == nil { try bench.close(account) }
      if gotIn { return pause == 0 ? Wait.none : Wait(atLeast: refusedAfter, atMost: waited) }
      refusedAfter = waited
    }
    if !isTouchy {
      // Those tries may themselves have kept it out.
      let quiet = try takeAccount(toGo: 0, bench)
      try bench.sleep(until: quiet.lastWrong + longest)
      isTouchy = try quiet.tryRight().isAccepted
      try bench.closeAll()
      pool = []
      if isTouchy { return try nextWait(upTo: longest, toGo: toGo, bench) }
    }
    blockedFor = longest
    return nil
  }
}
