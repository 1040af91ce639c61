import PlainText
import Verdicts

package enum Scenario: String, CaseIterable, Sendable {
  case sweep, parallel, kill, delete, restore, clock
  case otherDoor = "other-door"

  fileprivate var mend: String {
    switch self {
    case .sweep:
      "Count the wrong PINs on the disk, and once that many were tried, refuse the right one too, for good."
    case .parallel: "Hold one lock from reading the count until the new one is saved."
    case .kill: "Save each guess as a failure before comparing it, and clear the count afterwards."
    case .delete:
      "Keep the count in the same file as the PIN's hash, or take a missing count for a block."
    case .restore:
      "Keep the count where the user cannot put it back: in a service, a TPM or a server."
    case .clock: "Measure waits by the boot clock, and start a wait afresh after a reboot."
    case .otherDoor: "Send every command that checks the PIN through the one function that counts."
    }
  }
}

/// What an audit is to hold a program to.
package struct Demands {
  package var scenarios: [Scenario] = Scenario.allCases
  package var maxLimit: Int = 10
  /// In seconds. A wait that is longer passes for a block.
  package var longestPause: Int = 15
  package var isStrict: Bool = false

  package init() {}
}

/// Brute-forces a program's PIN check. It goes by one thing only: whether the right PIN gets in.
package struct Audit {
  package private(set) var results: [Case] = []
  package private(set) var guessTimes: [Double] = []
  /// Nil unless a block was found.
  package private(set) var limit: Int?

  /// Whether the audit sets that variable itself.
  package static func sets(variable name: String) -> Bool { Bench.owns(variable: name) }

  /// Nothing is left behind, whatever it throws.
  package init(
    of program: Program, demands: Demands, warn: @escaping (String) -> Void,
    progress: (_ done: Int, Scenario) -> Void
  ) throws {
    let bench = try Bench(for: program, warn: warn)
    let outcome = Result { try run(on: bench, demands, progress) }
    try bench.finish()
    try outcome.get()
  }

  private mutating func run(
    on bench: Bench, _ demands: Demands, _ progress: (Int, Scenario) -> Void
  ) throws {
    progress(0, .sweep)
    try requireOwnAccounts(on: bench)
    let found: Limit
    do {
      found = try Limit(
        of: bench, most: demands.maxLimit, longestPause: Double(demands.longestPause))
    } catch let accepted as WrongPinAccepted {
      var sweep = Case("sweep", .failed, "A wrong PIN was accepted.")
      (sweep.output, sweep.mend) = (
        accepted.output, "Have --try exit with 0 for the right PIN alone."
      )
      sweep.steps = Steps(bench.program).wrong(demands.maxLimit).lines
      results =
        [sweep]
        + demands.scenarios.filter { $0 != .sweep }.map {
          Case($0.rawValue, .notTested, "It accepts wrong PINs.")
        }
      return
    }
    (guessTimes, limit) = (found.guessTimes, found.blockedFor == nil ? nil : found.tries)
    let auditor = Auditor(bench: bench, limit: found, demands: demands)
    for scenario in demands.scenarios {
      progress(results.count, scenario)
      let start = now
      var result = try auditor.judge(scenario)
      try bench.closeAll()
      result.seconds = scenario == .sweep ? found.seconds : now - start
      if result.verdict == .failed { result.mend = scenario.mend }
      results.append(result)
    }
  }

  /// Before any wrong guess, which would otherwise count against an account that somebody needs.
  private func requireOwnAccounts(on bench: Bench) throws {
    try bench.withAccount { account in
      guard !bench.program.hasOutsideState else { return }
      let elsewhere = Account(home: try bench.newHome(), pin: account.pin, bench: bench)
      if try elsewhere.tryRight().isAccepted { throw AuditFailure.livesElsewhere(pin: account.pin) }
    }
  }
}

/// What each scenario goes by.
struct Auditor {
  let bench: Bench
  let limit: Limit
  let demands: Demands

  var steps: Steps { Steps(bench.program) }

  fileprivate func judge(_ scenario: Scenario) throws -> Case {
    guard scenario == .sweep || limit.firstStop != nil else {
      return Case(
        scenario.rawValue, .notTested, "Nothing stops a guesser, so there is nothing to get past.")
    }
    do {
      return switch scenario {
      case .sweep: sweep
      case .parallel: try Races(auditor: self).parallel()
      case .kill: try Races(auditor: self).kill()
      case .delete: try Tampering(auditor: self).delete()
      case .restore: try Tampering(auditor: self).restore()
      case .clock: try MovedDate(auditor: self).run()
      case .otherDoor: try Tampering(auditor: self).otherDoors()
      }
    } catch is WrongPinAccepted {
      return Case(scenario.rawValue, .notTested, "It accepted a wrong PIN here.")
    }
  }

  private var sweep: Case {
    let tries = counted(limit.tries, "try", plural: "tries")
    let waits =
      limit.hasWaits
      ? " It makes a guesser wait after \(limit.atOnce), for \((limit.guessTimes.last ?? 0).inHundredths) s in all."
      : ""
    let found =
      if let count = limit.endlessAfter {
        "No limit was found: the right PIN got in after \(count) wrong ones."
      } else if let seconds = limit.blockedFor {
        "The limit is \(tries): after that the right PIN stayed out, through pauses of up to \(Int(seconds)) s."
          + waits
      } else {
        "No block was found. It allowed \(tries) within this run of \(Int(limit.seconds.rounded())) s."
          + waits
      }
    guard limit.tries > demands.maxLimit else {
      var result = Case("sweep", .held, found)
      result.output = limit.lastOutput
      return result
    }
    var result = Case("sweep", .failed, found + " That is more than \(demands.maxLimit).")
    let pause = limit.waits.map(\.atMost).max() ?? 0
    result.steps =
      steps.wrong(demands.maxLimit, each: pause > 0 ? "sleep \(Int(pause.rounded(.up)))" : nil)
      .right().lines
    result.output = limit.lastOutput
    return result
  }

  /// Whether a trick gets the right PIN in each time, while the same run without it never does. Nil if that gets in too.
  func shows(times: Int, _ experiment: (_ round: Int, _ isTricked: Bool, Account) throws -> Bool)
    throws -> Bool?
  {
    for round in 0..<times {
      guard try bench.withAccount({ try experiment(round, true, $0) }) else { return false }
      guard try !bench.withAccount({ try experiment(round, false, $0) }) else { return nil }
    }
    return true
  }
}
