import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Simulation
import Verdicts
import Wallet
import WalletFormats

extension Option {
  fileprivate static let scenario: Option = Option(
    "--scenario", value: "NAME", "Run only this; may be repeated.",
    .choices(Scenario.allCases.map(\.rawValue)))
  fileprivate static let pins: Option = Option(
    "--pins", value: "FILE", "Sweep these PINs, one a line, instead of all million.", .file)
  fileprivate static let testedWallet: Option = Option(
    Option.wallet.name, value: "NAME",
    "Test this wallet's settings. It needs no PIN, and is not changed.", .walletNames)
  fileprivate static let maxLimit: Option = Option(
    "--max-limit", value: "N", "Fail if the policy allows more tries. Default: 20.")
  fileprivate static let minSeconds: Option = Option(
    "--min-seconds", value: "N", "Fail if a patient guesser can use all tries sooner.")
  fileprivate static let minOfflineSeconds: Option = Option(
    "--min-offline-seconds", value: "N",
    "Fail if a copy allows trying every six-digit PIN sooner on one GPU.")
  fileprivate static let strict: Option = Option(
    "--strict", "Fail if any scenario does not hold, expected or not.")
}

extension Subcommand {
  static let simulate: Subcommand = Subcommand(
    "simulate", "Run brute-force scenarios against a throwaway wallet.",
    details: """
      Tests the default settings, or those of --wallet; options override both. Never changes your own \
      wallets. The scenarios use the cheapest hash. Exits with 1 if a gate fails, or if a scenario \
      that the backend is meant to stop did not hold.
      """,
    options: [
      .testedWallet, .scenario, .pins, .maxLimit, .minSeconds, .minOfflineSeconds, .strict,
    ] + .resultFiles + .settings + [.json] + [Option.noInput].rare(),
    example: "pinctl simulate --wallet default --max-limit 10 --min-seconds 3600",
    hasDefaultWallet: false, run: SimulateCommand.init
  ).advising("Give --max-limit N, which judges the policy itself.", for: ["--max-guesses"])
}

private struct SimulateCommand: Runnable {
  let change: SettingsChange
  let demands: Demands
  let scenarios: [Scenario]
  let pinsPath: String?
  let files: ResultFiles

  init(_ line: Invocation) throws {
    change = try SettingsChange(line)
    demands = Demands(
      isStrict: line.has(.strict),
      maxLimit: try line.number(.maxLimit, in: 0...1_000_000_000) ?? 20,
      minSeconds: try line.number(.minSeconds, in: 0...1_000_000_000_000),
      minOfflineSeconds: try line.number(.minOfflineSeconds, in: 0...1_000_000_000_000))
    let chosen = line.values(.scenario)
    scenarios = Scenario.allCases.filter { chosen.isEmpty || chosen.contains($0.rawValue) }
    (pinsPath, files) = (line.value(.pins), try ResultFiles(line))
    if pinsPath != nil, !scenarios.contains(.sweep) {
      throw UsageError("--pins needs the sweep scenario.")
    }
  }

  func run(in context: Context) throws -> Report {
    let exposure = try exposureToTest(in: context)
    let settings = exposure.settings
    let write = try files.writer(in: context.surroundings)
    try context.input.readCredentials()

    let simulation: Simulation?
    do {
      let pins = try pinsPath.map {
        try PinList(try context.input.open($0, name: "the --pins file"))
      }
      Process.catchInterrupts()
      defer { context.surroundings.showProgress() }
      simulation = try Simulation(
        scenarios, settings: settings, pins: pins, credential: context.input.credential,
        warn: context.messages.warn
      ) { context.surroundings.showProgress($1.rawValue, done: $0, of: scenarios.count) }
    } catch let failure as PinList.Failure {
      throw Report(
        because: .badFile, failure.message,
        hint: "Put one PIN of 4 to 16 digits at the start of each line."
      )
    }
    guard let simulation else {
      return Report(caughtSignal: Process.interrupt)
    }

    let judgement = Judgement(simulation.findings, exposure: exposure, demands: demands)
    let facts = [
      ("Settings", settingsSource(in: context)), ("Schedule", settings.schedule),
      ("Hash", settings.hashText), ("Backend", settings.backendText),
    ]
    var results = Results(
      title: "pinctl simulate", facts: facts,
      all: judgement.results(on: settings.backend.kind.name), summary: judgement.summary)
    (results.guessTimes, results.limit) = (
      (simulation.sweep?.times ?? []).map(Double.init), demands.maxLimit
    )
    try write(results)
    let body = TextReport(sweep: simulation.sweep, exposure: exposure, judgement: judgement).text
    var fields = simulation.fields(exposure, judgement)
    fields["settings_from"] = .text(settingsSource(in: context))
    return Report(
      outcome: judgement.passed ? .ok : .notHeld, message: judgement.summary,
      hint: judgement.passed ? "" : "'pinctl help set-pin' lists the settings that change this.",
      output: labelledLines(facts) + "\n" + body, condition: .unknown, fields: fields)
  }

  private func exposureToTest(in context: Context) throws -> Exposure {
    guard context.wallets.isNamed else {
      return Exposure(settings: try change.applied(to: context.defaultSettings))
    }
    let wallet = try context.wallets.existing()
    let settings = try change.applied(to: try wallet.settings())
    // With --backend the question is how the wallet would stand after a move.
    guard change.backendKind == nil else { return Exposure(settings: settings) }
    return Exposure(
      settings: settings, isUnsafe: try wallet.isUnsafe(),
      usesDeviceKey: try wallet.usesDeviceKey())
  }

  private func settingsSource(in context: Context) -> String {
    let overrides = change.optionNames
    let base = context.wallets.name.map { "the wallet '\($0)'" } ?? "the defaults"
    let ignoresVariable =
      context.wallets.name == nil && context.surroundings.environment("PINCTL_WALLET") != nil
    return base + (overrides.isEmpty ? "" : ", changed by " + overrides.joined(separator: ", "))
      + (ignoresVariable ? " (PINCTL_WALLET is not used here; give --wallet)" : "")
  }
}

extension Simulation {
  fileprivate func fields(_ exposure: Exposure, _ judgement: Judgement) -> [String: JSON] {
    let scenarios = judgement.scenarios.map { finding, ruling in
      JSON.object([
        "name": .text(ruling.name), "held": .flag(finding.held),
        "expected": .flag(finding.expected), "verdict": .text(ruling.verdict.rawValue),
        "guesses_checked": .number(finding.guessesChecked), "passed": .flag(ruling.passed),
      ])
    }
    let gates = judgement.gates.map {
      JSON.object([
        "name": .text($0.name), "passed": .flag($0.passed),
        "message": .text($0.failure ?? $0.detail),
      ])
    }
    let own: [String: JSON] = [
      "scenarios": .list(scenarios), "gates": .list(gates), "odds": .number(exposure.odds),
      "protection": .text(exposure.protection), "pins_listed": .number(sweep?.listed),
      "offline_seconds": .number(offlineCoreSeconds),
      "offline_gpu_seconds": .number(exposure.offlineGPUSeconds),
      "guess_times": .list((sweep?.times ?? []).map { .number($0) }),
    ]
    return exposure.settings.fields.merging(own) { $1 }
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
