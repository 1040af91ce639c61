import CommandLineKit
import PlainText
import Platform
import Simulation
import Terminal
import Wallet

extension Option {
  fileprivate static let scenario: Option = Option(
    "--scenario", value: "NAME", "Run only this; may be repeated.",
    .choices(Scenario.allCases.map(\.rawValue)))
  fileprivate static let pins: Option = Option(
    "--pins", value: "FILE", "Sweep these PINs, one a line, instead of all million.", .file)
  fileprivate static let maxGuesses: Option = Option(
    "--max-guesses", value: "N", "Fail if a scenario that should hold checks more.")
  fileprivate static let junit: Option = Option(
    "--junit", value: "FILE", "Also write a JUnit XML report.", .file)
}

extension Subcommand {
  static let simulate: Subcommand = Subcommand(
    "simulate", "Run brute-force scenarios against a throwaway wallet.",
    details: """
      Never touches your own wallets, and uses the cheapest hash unless told otherwise. Exits with 1 \
      if a scenario that the backend is meant to stop did not hold.
      """,
    options: [.scenario, .pins, .maxGuesses, .junit] + .settings + [.noInput, .json],
    example: "pinctl simulate --policy backoff --max-guesses 20", run: runSimulation)
}

private func runSimulation(_ context: Context) throws -> Report {
  let invocation = context.invocation
  var base = Settings()
  base.cost = .cheapest
  let settings = try invocation.settings(over: base)
  let maxGuesses = try invocation.number(.maxGuesses, in: 0...1_000_000_000)
  let chosen = invocation.values(.scenario)
  let scenarios = Scenario.allCases.filter { chosen.isEmpty || chosen.contains($0.rawValue) }
  if invocation.has(.pins), !scenarios.contains(.sweep) {
    throw UsageError("--pins needs the sweep scenario.")
  }
  if invocation.value(.junit) == "-" {
    throw UsageError("--junit takes a file, since the report has standard output.")
  }
  let junit = try invocation.value(.junit).map {
    try Destination($0, name: "the --junit file", in: context.surroundings)
  }
  try context.input.readCredentials()

  let simulation: Simulation?
  do {
    let pins = try invocation.value(.pins).map {
      try PinList(try context.input.open($0, name: "the --pins file"))
    }
    Process.catchInterrupts()
    defer { context.showProgress("") }
    simulation = try Simulation(
      scenarios, settings: settings, pins: pins, credential: context.input.credential,
      warn: context.warn
    ) { done, scenario in
      let bar = String(repeating: "#", count: done * 18 / scenarios.count).padded(to: 18)
      context.showProgress("[\(bar)] \(done + 1)/\(scenarios.count) \(scenario.rawValue)")
    }
  } catch let failure as PinList.Failure {
    throw Report(
      .badInput, failure.message, hint: "Put one PIN of 4 to 16 digits at the start of each line.")
  }
  guard let simulation else {
    return Report(caughtSignal: Process.interrupt)
  }
  try junit?.write(simulation.junit(maxGuesses: maxGuesses))

  let faults = simulation.findings.compactMap { finding in
    finding.fault(maxGuesses: maxGuesses).map { "Scenario \(finding.scenario.rawValue) \($0)." }
  }
  return Report(
    outcome: faults.isEmpty ? .ok : .notHeld,
    message: faults.isEmpty
      ? "Every scenario that this backend is meant to stop held." : faults.joined(separator: " "),
    hint: faults.isEmpty ? "" : "A lower --limit allows fewer guesses.",
    output: simulation.text(maxGuesses: maxGuesses), condition: .unknown, fields: simulation.fields)
}

extension Context {
  fileprivate func showProgress(_ line: String) {
    guard surroundings.standardError.isTerminal, Terminal.understandsEscapes else { return }
    try? surroundings.standardError.write("\r\(line)\u{1b}[K")
  }
}

extension Simulation {
  fileprivate var fields: [String: JSON] {
    let scenarios = findings.map {
      JSON.object([
        "name": .text($0.scenario.rawValue), "held": .flag($0.held), "expected": .flag($0.expected),
        "guesses_checked": .number($0.guessesChecked),
      ])
    }
    return [
      "scenarios": .list(scenarios), "backend": .text(settings.backend.kind.name),
      "pins_listed": .number(sweep?.listed), "offline_seconds": .number(offlineSeconds),
      "guess_times": .list((sweep?.times ?? []).map { .number($0) }),
    ]
  }
}

extension PinList.Failure {
  fileprivate var message: String {
    switch self {
    case .notAPin(let line): "In the PIN list, line \(line) is not a PIN."
    case .laterColumn(let line):
      "In the PIN list, line \(line) says that the PINs are not the first column."
    case .notText(let line):
      "In the PIN list, line \(line) is not UTF-8 text. Save it as UTF-8, not as UTF-16."
    case .lineTooLong(let line): "In the PIN list, line \(line) is longer than the limit of 4 KiB."
    case .tooLarge: "The PIN list is longer than the limit of 256 MiB."
    case .empty: "The PIN list has no line that starts with a PIN."
    }
  }
}
