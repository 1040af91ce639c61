import Audit
import CommandLineKit
import JSONOutput
import Pin
import PlainText
import Platform
import Verdicts

extension Option {
  fileprivate static let setup: Option = Option(
    "--setup", value: "COMMAND", "Makes a fresh account with the PIN that it is given.")
  fileprivate static let attempt: Option = Option(
    "--try", value: "COMMAND", "Tries one PIN, and exits with 0 if that is accepted.")
  fileprivate static let also: Option = Option(
    "--also", value: "COMMAND", "Checks the PIN too, as changing it does. May be repeated.")
  fileprivate static let teardown: Option = Option(
    "--teardown", value: "COMMAND", "Runs after each account.")
  fileprivate static let pty: Option = Option("--pty", "Type the PIN on a terminal.")
  fileprivate static let variable: Option = Option(
    "--env", value: "NAME", "Pass this variable on, or NAME=VALUE. May be repeated.")
  fileprivate static let outsideState: Option = Option(
    "--outside-state",
    "Go on though the account lives outside its folder. Its PIN is set and blocked many times.")
  fileprivate static let digits: Option = Option(
    "--digits", value: "N", "The length of the PINs. Default: 6.")
  fileprivate static let timeout: Option = Option(
    "--timeout", value: "SECONDS", "For each command. Default: 30.")
  fileprivate static let maxLimit: Option = Option(
    "--max-limit", value: "N", "Fail if it allows more tries. Default: 10.")
  fileprivate static let pause: Option = Option(
    "--pause", value: "SECONDS", "The longest wait to sit out. Default: 15.")
  fileprivate static let strict: Option = Option(
    "--strict", "Fail if putting its files back gives tries back.")
  fileprivate static let scenario: Option = Option(
    "--scenario", value: "NAME", "Judge only this, and any --max-limit. May be repeated.",
    .choices(Scenario.allCases.map(\.rawValue)))
}

extension Subcommand {
  static let audit: Subcommand = Subcommand(
    "audit", "Brute-force another program's PIN check.",
    details: """
      Each command runs in a shell, in a throwaway HOME that is its present folder too. It gets the PIN as a \
      line on standard input and in AUDIT_PIN. Only whether the right PIN gets in counts, and no wording. \
      Exits with 1 if a scenario fails. This is no sandbox.
      """,
    options: [Option.setup, .attempt, .also, .teardown, .pty, .variable].under("The program")
      + [Option.maxLimit, .pause, .strict, .scenario].under("What passes") + .resultFiles + [.json]
      + [Option.digits, .timeout, .outsideState].rare(),
    example: "pinctl audit --setup 'myapp init' --try 'myapp unlock' --max-limit 5",
    hasDefaultWallet: false, run: AuditCommand.init)
}

private struct AuditCommand: Runnable {
  let program: Program
  let demands: Demands
  let variables: [String]
  let files: ResultFiles

  init(_ line: Invocation) throws {
    let digits = try line.number(.digits, in: 4...16) ?? 6
    var program = Program(
      setup: try line.required(.setup).fromHere, attempt: try line.required(.attempt).fromHere
    ) {
      String(decoding: Pin.random(digitCount: digits).bytes, as: UTF8.self)
    }
    (program.otherDoors, program.teardown) = (
      line.values(.also).map(\.fromHere), line.value(.teardown)?.fromHere
    )
    (program.wantsTerminal, program.hasOutsideState) = (line.has(.pty), line.has(.outsideState))
    program.secondsPerCommand = try line.number(.timeout, in: 1...3600) ?? program.secondsPerCommand
    var demands = Demands()
    demands.maxLimit = try line.number(.maxLimit, in: 1...1000) ?? demands.maxLimit
    demands.longestPause = try line.number(.pause, in: 1...3600) ?? demands.longestPause
    demands.isStrict = line.has(.strict)
    if line.has(.scenario) {
      // A limit that was asked for must never pass unjudged.
      let names = line.values(.scenario) + (line.has(.maxLimit) ? [Scenario.sweep.rawValue] : [])
      demands.scenarios.removeAll { !names.contains($0.rawValue) }
    }
    (self.program, self.demands, variables, files) = (
      program, demands, line.values(.variable), try ResultFiles(line)
    )
  }

  func run(in context: Context) throws -> Report {
    var program = program
    program.variables = try passedVariables(in: context.surroundings)
    let write = try files.writer(in: context.surroundings)
    let audit: Audit
    do {
      Process.catchInterrupts()
      defer { context.surroundings.showProgress() }
      audit = try Audit(of: program, demands: demands, warn: context.messages.warn) {
        context.surroundings.showProgress($1.rawValue, done: $0, of: demands.scenarios.count)
      }
    } catch let failure as AuditFailure {
      throw failure.report
    }

    let facts =
      [("Setup", program.setup), ("Try", program.attempt)] + program.otherDoors.map { ("Also", $0) }
    var results = Results(
      title: "pinctl audit", facts: facts, all: audit.results, summary: audit.summary)
    (results.guessTimes, results.limit) = (audit.guessTimes, demands.maxLimit)
    try write(results)
    return Report(
      outcome: results.hasPassed ? .ok : .notHeld, message: results.summary,
      output: labelledLines(facts) + "\n" + audit.results.map(\.text).joined() + "\n"
        + results.summary + "\n",
      condition: .unknown,
      fields: [
        "scenarios": .list(audit.results.map(\.json)), "limit": .number(audit.limit),
        "guess_times": .list(audit.guessTimes.map { .fraction($0.roundedToHundredths) }),
      ])
  }

  private func passedVariables(in surroundings: Surroundings) throws -> [String] {
    var values: [String: String] = [:]
    for name in ["PATH", "LANG"] { values[name] = surroundings.environment(name) }
    for given in variables {
      let name = String(given.prefix { $0 != "=" })
      guard !name.isEmpty, !Audit.sets(variable: name) else {
        throw UsageError(
          "--env cannot pass HOME, TMPDIR, AUDIT_PIN or an XDG folder, which the audit sets.")
      }
      guard
        let value = name == given
          ? surroundings.environment(name) : String(given.dropFirst(name.count + 1))
      else {
        throw UsageError("--env names a variable that is not set.")
      }
      values[name] = value
    }
    return values.map { "\($0)=\($1)" }
  }
}

extension String {
  /// A command runs in another folder, and `./myapp` is meant from this one.
  fileprivate var fromHere: String {
    hasPrefix("./") || hasPrefix("../")
      ? Path.absolute("").inShellQuotes + trimmingPrefix("./") : self
  }
}

extension Audit {
  fileprivate var summary: String {
    let names = { (verdict: Verdict) in
      results.filter { $0.verdict == verdict }.map(\.name).joined(separator: ", ")
    }
    let rest = [("Expected", names(.expected)), ("Not tested", names(.notTested))].filter {
      !$1.isEmpty
    }
    let ruling =
      names(.failed).isEmpty
      ? (names(.held).isEmpty ? "Nothing failed, and nothing held." : "Passed.")
      : "Failed: \(names(.failed))."
    return ruling + rest.map { " \($0): \($1)." }.joined()
  }
}

extension Case {
  fileprivate var text: String {
    let margin = "".padded(to: 24)
    let words =
      ([evidence] + [mend.map { "Mend: " + $0 }].compactMap { $0 }
      + (steps.isEmpty ? [] : ["To reproduce it:"])).flatMap {
        $0.visible.wrapped(to: 56)
      }
    return name.padded(to: 12) + (verdict == .failed ? "FAILED" : verdict.rawValue).padded(to: 12)
      + words.joined(separator: "\n" + margin) + "\n"
      + steps.flatMap(\.lines).map { "    " + $0.visible + "\n" }.joined()
  }

  fileprivate var json: JSON {
    .object([
      "name": .text(name), "verdict": .text(verdict.rawValue), "evidence": .text(evidence),
      "steps": .list(steps.map(JSON.text)), "mend": .text(mend), "output": .text(output),
      "seconds": .fraction(seconds.roundedToHundredths),
    ])
  }
}

extension AuditFailure {
  fileprivate var report: Report {
    let said = { (output: String) in
      output.lines.last.map { " It printed: \($0.prefix(300))" } ?? ""
    }
    let paths =
      "Commands run in a throwaway folder, with only PATH and LANG. Name files by their full paths, and pass variables with --env. A program that wants a terminal takes --pty."
    return switch self {
    case .interrupted: Report(caughtSignal: Process.interrupt)
    case .commandFailed(let option, let ending, let output):
      Report(
        because: .programFailed, "\(option) \(ending).\(said(output))", hint: paths,
        condition: .unknown)
    case .pinNotAccepted(let pin, let ending, let output):
      Report(
        because: .programFailed,
        "The PIN that was just set, \(pin), is not accepted: --try \(ending).\(said(output))",
        hint:
          "No wrong PIN was tried on that account. "
          + paths, condition: .unknown)
    case .livesElsewhere(let pin):
      Report(
        because: .programFailed,
        "The PIN is accepted in an empty folder too, so the account lives outside its own, or --try accepts anything. Its PIN is now \(pin). Nothing was guessed.",
        hint:
          "See that --try exits with 0 only for the right PIN. If that account may be set and blocked many times, or no account means no PIN, add --outside-state.",
        condition: .unknown)
    }
  }
}
