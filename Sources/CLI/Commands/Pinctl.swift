import CommandLineKit
import Glibc
import JSONOutput
import Platform

/// The program: its table of commands, and the one place that prints a report and exits.
package enum Pinctl {
  static let root: Subcommand = Subcommand(
    "pinctl", "Guard a crypto wallet's secrets with a PIN that counts every guess.",
    details: """
      Wrong PINs bring longer and longer waits, and then a block that only the seed phrase lifts. \
      PINs and phrases come from the terminal, standard input or a file, never from an argument.
      """,
    options: [.version], example: "pinctl set-pin && pinctl verify",
    subcommands: groups.flatMap { $0.commands.under($0.heading) }
  ).pointing([
    "'pinctl set-pin'": "init create new setup passwd change-pin generate",
    "'pinctl verify'": "unlock login check auth",
    "'pinctl reset-via-seed'": "recover forgot unblock",
    "'pinctl secret list', or 'pinctl status --all' for the wallets": "list ls wallets",
    "'pinctl secret get NAME'": "get show cat read",
    "'pinctl secret set NAME'": "set add put insert store",
    "'pinctl secret remove NAME', or 'pinctl destroy' for the wallet": "rm remove delete",
    "'pinctl secret undo NAME'": "undo",
    "'pinctl exec NAME -- COMMAND'": "run",
    "'pinctl sign NAME FILE'": "pay send",
    "'pinctl backup FILE'": "export",
    "'pinctl restore FILE'": "import",
    "'pinctl history'": "log",
    "'pinctl payments'": "ledger transactions",
    "'pinctl --version'": "version",
  ])

  /// Someone who wants only a PIN can stop after the first.
  private static let groups: [(heading: String, commands: [Subcommand])] = [
    ("The PIN", [Subcommand.setPin, .verify, .status, .resetViaSeed].map(\.common)),
    ("Secrets", [Subcommand.secret, .exec, .backup, .restore].map(\.common)),
    ("In CI", [.audit, .simulate]),
    (
      "Transactions",
      [.sign, .signer, .payee, .payments, .inspect, .addresses, .confirm, .publicKey]
    ),
    (
      "Upkeep",
      [.history, .rotate, .fingerprint, .destroy, .leftovers, .completions, .manual, .help]
    ),
  ]

  package static var program: Command { root.syntax }

  package static func main() -> Never {
    Process.harden()
    let report = run(Process.arguments, in: Surroundings())
    if let signal = report.caughtSignal { Process.die(from: signal) }
    exit(report.exitStatus)
  }

  /// Runs a command line, prints how it ended, and returns that.
  static func run(_ words: [String], in surroundings: Surroundings) -> Report {
    var line = Invocation(program: program)
    let parsing = Result { try line.parse(words) }
    let command = root.descendant(at: line.path)
    var options = CommonOptions(line, of: command, in: surroundings)
    if case .failure = parsing {
      // The parser may have stopped before it came to --json. A command without that option has
      // given standard output to a secret or to another program.
      let mayPrintJSON = command.run == nil || command.syntax.has(.json)
      let own = words.prefix { $0 != "--" }
      options.wantsJSON = mayPrintJSON && own.contains(Option.json.name)
      if command.syntax.has(.statusFD), options.statusOutput == nil {
        let parts = own.flatMap { $0.split(separator: "=", maxSplits: 1).map(String.init) }
        options.statusOutput = parts.drop { $0 != Option.statusFD.name }.dropFirst().first
          .flatMap(CommonOptions.statusOutput)
      }
    } else if line.helpOrVersion != nil {
      options.wantsJSON = false
    }
    if words.isEmpty { options.wallet = .usual }
    let context = Context(options, usageAdvice: line.path.usageAdvice, in: surroundings)

    var report: Report
    do {
      if words.isEmpty {
        report = Welcome(context: context).report
      } else {
        try parsing.get()
        try options.check(against: line)
        report =
          try line.helpOrVersion.map(Report.init(document:))
          ?? carryOut(line, as: command, in: context)
      }
    } catch {
      report = context.wording.describe(error)
    }

    // The wallet's closures hold the input, whose PIN is wiped only when that is let go.
    defer { context.wallets.current = nil }
    report = context.printer.print(report)
    if report.caughtSignal == nil { context.automaticBackup.catchUp() }
    if report.outcome != .ok, report.ownExitStatus == nil {
      report.ownExitStatus = command.failureStatus
    }
    return report
  }

  private static func carryOut(_ line: Invocation, as command: Subcommand, in context: Context)
    throws -> Report
  {
    guard let parse = command.run else { preconditionFailure("the parser let a group through") }
    return try parse(line).run(in: context)
  }
}
