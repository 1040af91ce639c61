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
    subcommands: groups.flatMap { $0.commands.under($0.heading) })

  /// Someone who wants only a PIN can stop after the first.
  private static let groups: [(heading: String, commands: [Subcommand])] = [
    ("The PIN", [.setPin, .verify, .status, .resetViaSeed, .simulate]),
    ("Secrets", [.secret, .exec]),
    ("Transactions", [.sign, .signer, .payee, .inspect, .addresses, .confirm, .publicKey]),
    (
      "Upkeep",
      [.history, .backup, .restore, .rotate, .fingerprint, .destroy, .completions, .manual, .help]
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
    var invocation = Invocation(program: program)
    var usageError: UsageError?
    do { try invocation.parse(words) } catch { usageError = error }
    let command = root.descendant(at: invocation.path)

    let context: Context
    var report: Report
    if let usageError {
      // The parser may have stopped before it came to --json. A command without that option has
      // given standard output to a secret or to another program.
      let mayPrintJSON = command.run == nil || invocation.accepts(.json)
      let wantsJSON = mayPrintJSON && words.prefix { $0 != "--" }.contains(Option.json.name)
      context = Context(invocation, of: command, in: surroundings, wantsJSON: wantsJSON)
      report = context.wording.describe(usageError)
    } else if let text = invocation.helpOrVersion {
      context = Context(invocation, of: command, in: surroundings, wantsJSON: false)
      report = Report(document: text)
    } else {
      guard let body = command.run else { preconditionFailure("the parser let a group through") }
      context = Context(invocation, of: command, in: surroundings, wantsJSON: invocation.has(.json))
      do { report = try body(context) } catch { report = context.wording.describe(error) }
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
}
