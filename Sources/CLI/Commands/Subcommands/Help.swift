import CommandLineKit
import JSONOutput
import Platform
import Wallet

extension Option {
  fileprivate static let all: Option = Option("--all", "List every command.")
  fileprivate static let wallets: Option = Option(
    "--wallets", "Print the wallets' names instead, for the script to offer.")
}

extension Subcommand {
  static let help: Subcommand = Subcommand(
    "help", "Show the help of a command.",
    arguments: [
      Argument("COMMAND", "The command.", .commandNames, optional: true),
      Argument("SUBCOMMAND", "One of its subcommands.", optional: true),
    ],
    options: [.all, .json], example: "pinctl help secret set",
    run: HelpCommand.init)

  static let completions: Subcommand = Subcommand(
    "completions", "Print the completion script for a shell.",
    details: "In zsh, source it after compinit. In fish: pinctl completions fish | source",
    arguments: [Argument("SHELL", "The shell.", .choices(Shell.allCases.map(\.rawValue)))],
    options: [.wallets, .json], example: "source <(pinctl completions bash)",
    run: CompletionsCommand.init)

  static let manual: Subcommand = Subcommand(
    "manual", "Print the manual page, in roff.", options: [.json],
    example: "pinctl manual | man -l -",
    run: ManualCommand.init)
}

private struct HelpCommand: Runnable {
  let path: CommandPath
  let showsAll: Bool

  init(_ line: Invocation) throws {
    path = try line.arguments.reduce(CommandPath(Pinctl.program)) { try $0.descending(into: $1) }
    showsAll = line.has(.all)
  }

  func run(in context: Context) throws -> Report {
    Report(document: path.help(showingAll: showsAll))
  }
}

private struct CompletionsCommand: Runnable {
  let shell: Shell?
  let listsWallets: Bool

  init(_ line: Invocation) throws {
    (shell, listsWallets) = (Shell(rawValue: line.arguments[0]), line.has(.wallets))
  }

  func run(in context: Context) throws -> Report {
    if listsWallets {
      return Report(document: try context.wallets.roots().names().map { $0 + "\n" }.joined())
    }
    return Report(document: shell.map(CommandPath(Pinctl.program).completionScript) ?? "")
  }
}

private struct ManualCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let statuses =
      Outcome.allCases.map { ("\($0.exitStatus) \($0.rawValue)", $0.meaning) }
      + [
        (
          "125, 126, 127",
          "From exec and sign: pinctl refused, the command cannot run, or it was not found."
        )
      ]
    let variables = [
      ("PINCTL_WALLET", "The wallet, when --wallet is not given."),
      ("PINCTL_HOME", "A folder that holds both the data and the state."),
      ("PINCTL_PLAIN", "Unless it is 0, the same as --plain."),
      ("PINCTL_PINENTRY", "The program that asks for the PIN in a window. Default: pinentry."),
      ("NO_COLOR", "Turns colour off."),
    ]
    let files = [
      (
        "$XDG_DATA_HOME/pinctl/NAME/",
        "The wallet's data, under ~/.local/share by default. A copy allows no PIN guessing."
      ),
      (
        "$XDG_STATE_HOME/pinctl/",
        "This device's state, under ~/.local/state by default. Leave it out of backups."
      ),
    ]
    let sections = [("EXIT STATUS", statuses), ("ENVIRONMENT", variables), ("FILES", files)]
    return Report(
      document: CommandPath(Pinctl.program).manual(version: productVersion, sections: sections))
  }
}

extension Report {
  init(document: String) { self.init(output: document, fields: ["text": .text(document)]) }
}
