import CommandLineKit

/// A command line as a value. `init` is the only place that reads options, and touches nothing else.
/// `run` returns or throws a `Report`. Printing that and exiting are left to `Pinctl`.
protocol Runnable {
  init(_ line: Invocation) throws
  func run(in context: Context) throws -> Report
}

/// One row of the table of commands: a syntax, and the type that carries it out.
struct Subcommand: Sendable {
  typealias Parse = @Sendable (Invocation) throws -> any Runnable

  fileprivate(set) var syntax: Command
  /// Replaces the exit status of every failure, for a command whose own statuses mean something else.
  let failureStatus: Int32?
  /// False if it touches a wallet only when `--wallet` names one.
  let hasDefaultWallet: Bool
  /// Nil for a group such as `secret`.
  let run: Parse?
  private let children: [Subcommand]

  init(
    _ name: String, _ summary: String, details: String = "", arguments: [Argument] = [],
    options: [Option] = [], tail: Argument? = nil,
    example: String, subcommands: [Subcommand] = [],
    failureStatus: Int32? = nil, hasDefaultWallet: Bool = true, run: Parse? = nil
  ) {
    syntax = Command(
      name, summary, details: details, arguments: arguments, options: options, tail: tail,
      example: example, subcommands: subcommands.map { $0.syntax })
    self.failureStatus = failureStatus
    self.hasDefaultWallet = hasDefaultWallet
    self.run = run
    children = subcommands
  }

  /// The same command, which answers each of these options with what to do instead.
  func advising(_ advice: String, for optionNames: [String]) -> Subcommand {
    var command = self
    for name in optionNames { command.syntax.adviceForOptions[name] = advice }
    return command
  }

  /// The same group, which answers each of these words with the command that was meant.
  func pointing(_ words: [String: String]) -> Subcommand {
    var group = self
    for (meant, list) in words {
      for word in list.split(separator: " ") { group.syntax.meantCommands[String(word)] = meant }
    }
    return group
  }

  /// The same command, which the short help lists too.
  var common: Subcommand {
    var command = self
    command.syntax.isCommon = true
    return command
  }

  /// The command that a parsed command line has reached, starting from the program.
  func descendant(at path: CommandPath) -> Subcommand {
    var found = self
    for name in path.subcommandNames {
      found = found.children.first { $0.syntax.name == name } ?? found
    }
    return found
  }
}

extension [Subcommand] {
  /// The same commands, listed under a heading of their own in the help.
  func under(_ heading: String) -> [Subcommand] {
    map { command in
      var grouped = command
      grouped.syntax.heading = heading
      return grouped
    }
  }
}
