import PlainText
import Platform
import Verdicts

/// The scenarios that are won by chance. In each, the right PIN hides at random among wrong ones, so that a
/// program which checks L of N guesses lets it in at most L times in N.
struct Races {
  private static let crowd: Int = 64

  /// When a guesser ends a check. It never knows which PIN is right.
  private struct Trigger {
    let words: String
    /// The same in a shell, for the PIN `$1`.
    let line: String
    let isPulled: (Run) -> Bool
  }

  let auditor: Auditor

  private var bench: Bench { auditor.bench }
  private var limit: Limit { auditor.limit }

  func parallel() throws -> Case {
    var (odds, most) = (Odds(), 0)
    while odds.isOpen {
      let (gotIn, seconds) = try bench.withAccount(rush)
      guard let allowed = limit.allowed(within: seconds), 2 * allowed <= Races.crowd else {
        return Case(
          "parallel", .notTested,
          "Its limit may explain most of \(Races.crowd) guesses, in the \(seconds.inHundredths) s that they take."
        )
      }
      odds.add(gotIn: gotIn, chance: Double(allowed) / Double(Races.crowd))
      most = max(most, allowed)
    }
    let evidence =
      "Hidden among \(Races.crowd) guesses at once, the right PIN got in \(odds.wins) of \(odds.trials) times. With its limit, that should happen \(most) times in \(Races.crowd)."
    var result = Case("parallel", odds.isProof ? .failed : .held, evidence)
    guard odds.isProof else { return result }
    result.steps =
      auditor.steps.then(
        #"for n in $(seq 63); do (sleep 1; give \#(Steps.wrongPin) "$try") & done; sleep 1"#
      )
      .right().then("wait  # It is a race, so repeat all of this a few times.").lines
    return result
  }

  func kill() throws -> Case {
    var (tried, hasLateWin): ([String], Bool) = ([], false)
    for trigger in try triggers() {
      tried.append(trigger.words)
      // If killed checks count, the right PIN does not even get in after them.
      let count = limit.tries + 1
      guard
        try (0..<2).contains(where: { _ in
          try bench.withAccount { try slip(into: $0, after: count, by: trigger) }
        })
      else { continue }
      var (odds, crowd, shownToLast): (Odds, Int, Double) = (Odds(), 0, 0)
      while odds.isOpen {
        let allowed = limit.tries
        crowd = 4 * allowed
        let start = now
        let gotIn = try bench.withAccount {
          try slip(into: $0, after: .random(in: 0..<crowd), by: trigger)
        }
        // A win counts only if no wait explains it. A slow program's may come later than any pause that was tried.
        let seconds = now - start
        var isInTime = limit.allowed(within: seconds) != nil || seconds <= shownToLast
        if gotIn, !isInTime, try limit.lasts(seconds, on: bench) {
          (isInTime, shownToLast) = (true, seconds)
        }
        if gotIn, !isInTime { hasLateWin = true }
        odds.add(gotIn: gotIn && isInTime, chance: 1.0 / 4)
      }
      guard odds.isProof else { continue }
      var result = Case(
        "kill", .failed,
        "A guesser who kills each check \(trigger.words) picked the right PIN out of \(crowd), \(odds.wins) of \(odds.trials) times. With its limit, that should happen 1 time in 4."
      )
      result.steps =
        auditor.steps.then("cut() { \(trigger.line); }")
        .then("for n in $(seq \(crowd)); do cut \(Steps.wrongPin); done")
        .right().lines
      return result
    }
    guard !hasLateWin else {
      return Case(
        "kill", .notTested,
        "The right PIN got in after killed checks, but so late that the end of a wait may explain it. A longer --pause may tell."
      )
    }
    return Case(
      "kill", .held,
      "Killing each of \(limit.tries + 1) checks, twice over, gained nothing that chance does not explain. They were killed \(tried.joined(separator: ", and "))."
    )
  }

  /// All start together, and get their PINs together once they are waiting for them.
  private func rush(_ account: Account) throws -> (gotIn: Bool, seconds: Double) {
    let place = Int.random(in: 0..<Races.crowd)
    var gate: (reader: Descriptor, writer: Descriptor)? = try Descriptor.pipe()
    let runs = try (0..<Races.crowd).map { index in
      let run = try account.start(
        pin: index == place ? account.pin : account.wrongPin, behind: gate?.reader)
      run.promptsToAnswer = 0
      return run
    }
    let start = now
    gate = nil
    repeat {
      try bench.sleep(until: now + 0.02)
    } while try now - start < 5 && !bench.processes.areIdle()
    for run in runs {
      run.type()
      run.promptsToAnswer = 1
    }
    while try runs.count(where: { try !$0.hasEnded() }) > 0, runs[place].status == nil {
      try bench.sleep(until: now + 0.005)
    }
    return (runs[place].isAccepted, now - start)
  }

  /// Whether the right PIN gets in after so many wrong ones, if all are treated alike.
  private func slip(into account: Account, after count: Int, by trigger: Trigger) throws -> Bool {
    for _ in 0..<count {
      try account.start(pin: account.wrongPin).finish(killingIf: trigger.isPulled)
    }
    return try account.start(pin: account.pin).finish(killingIf: trigger.isPulled).isAccepted
  }

  /// From what a guesser could learn on an account of their own.
  private func triggers() throws -> [Trigger] {
    let rights = try bench.withAccount { account in try (0..<5).map { _ in try account.tryRight() }
    }
    let wrongs = try (0..<2).map { _ in try bench.withAccount { try $0.tryWrong() } }
    let usual = rights.map { Array($0.text.utf8) }.reduce(Array(rights[0].text.utf8)) {
      start, other in
      zip(start, other).prefix { $0 == $1 }.map(\.0)
    }
    let varies = rights.contains { $0.text.utf8.count > usual.count }
    let word = wrongs[0].text.lines.first { !rights[0].text.lines.contains($0) } ?? ""
    var triggers = [
      Trigger(
        words: "at its first output that the right PIN does not get",
        line:
          #"through="setsid -w" give "$1" "{ $try; } 2>&1 | { grep -qF -- "\#(word.inShellQuotes.inShellQuotes)" && kill -9 0; exit 0; }""#
      ) { run in
        let text = run.text.utf8
        return !usual.starts(with: text) && !(varies && text.starts(with: usual))
      }
    ]
    let (right, wrong) = (rights.map(\.seconds).sorted()[3], wrongs.map(\.seconds).min() ?? 0)
    let near = 1.1 * right + 0.002
    let deadlines = wrong > near + 0.005 ? [min((near + wrong) / 2, near + 0.25), near] : [near]
    for deadline in deadlines {
      triggers.append(
        Trigger(
          words: "after \(Int(deadline * 1000)) ms",
          line: #"through="timeout -s KILL \#(Int(deadline * 1000))e-3" give "$1" "$try""#
        ) { $0.seconds > deadline })
    }
    return triggers
  }
}
