/// One declaration yields parsing, help, completions and the manual page.
package struct Command: Sendable {
  package let name: String
  let summary: String
  let details: String
  let arguments: [Argument]
  let options: [Option]
  /// What follows `--`, for a command that runs another.
  let tail: Argument?
  let example: String
  package let subcommands: [Command]
  /// Options that it does not have, and that people will try, each with what to do instead.
  package var adviceForOptions: [String: String] = [:]
  /// The same for words that are none of its subcommands, each with the command that was meant.
  package var meantCommands: [String: String] = [:]
  /// Whether its parent's short help lists it. With none marked, that lists them all.
  package var isCommon: Bool = false
  /// Where it stands in its parent's help.
  package var heading: String = "Subcommands"

  package init(
    _ name: String, _ summary: String, details: String = "", arguments: [Argument] = [],
    options: [Option] = [], tail: Argument? = nil,
    example: String, subcommands: [Command] = []
  ) {
    self.name = name
    self.summary = summary
    self.details = details
    self.arguments = arguments
    self.options = options + [Option.help].rare()
    self.tail = tail
    self.example = example
    self.subcommands = subcommands
  }

  package func has(_ option: Option) -> Bool { options.contains { $0.name == option.name } }
}

/// What the shell offers for a value.
package enum Completion: Sendable {
  case nothing, file
  /// The only values that the parser accepts.
  case choices([String])
  /// The program's commands, and then those below the one that was named.
  case commandNames
  /// The lines that a command prints.
  case outputOf(String)
}

package struct Argument: Sendable {
  let name: String
  let help: String
  let completion: Completion
  let isOptional: Bool

  package init(
    _ name: String, _ help: String, _ completion: Completion = .nothing, optional: Bool = false
  ) {
    self.name = name
    self.help = help
    self.completion = completion
    isOptional = optional
  }
}

package struct Option: Sendable {
  package static let help: Option = Option("--help", "Show this help.")
  package static let version: Option = Option("--version", "Show the version.")

  package let name: String
  let help: String
  /// Nil for a flag.
  let valueName: String?
  let completion: Completion
  /// Where it stands in the help. Nil is among the general options.
  fileprivate(set) var heading: String?
  fileprivate(set) var isRare: Bool = false

  package init(
    _ name: String, value: String? = nil, _ help: String, _ completion: Completion = .nothing
  ) {
    self.name = name
    self.help = help
    valueName = value
    self.completion = completion
  }

  var synopsis: String { valueName.map { "\(name) \($0)" } ?? name }
}

extension [Option] {
  /// The same options, listed under a heading of their own in the help.
  package func under(_ heading: String) -> [Option] {
    map { option in
      var grouped = option
      grouped.heading = heading
      return grouped
    }
  }

  /// The same, at the end of the help.
  package func rare(under heading: String = "Less often needed") -> [Option] {
    under(heading).map { option in
      var rare = option
      rare.isRare = true
      return rare
    }
  }
}

/// A command together with those above it, the program first.
package struct CommandPath: Sendable {
  package let command: Command
  let parents: [Command]

  package init(_ command: Command) { self.init(command, parents: []) }

  private init(_ command: Command, parents: [Command]) {
    (self.command, self.parents) = (command, parents)
  }

  var options: [Option] { command.options }
  package var fullName: String { (parents + [command]).map(\.name).joined(separator: " ") }
  /// The words that lead here from the program.
  package var subcommandNames: [String] { (parents + [command]).dropFirst().map { $0.name } }
  package var root: Command { parents.first ?? command }

  /// This path and every one below it.
  package var all: [CommandPath] { [self] + command.subcommands.flatMap { appending($0).all } }

  func appending(_ subcommand: Command) -> CommandPath {
    CommandPath(subcommand, parents: parents + [command])
  }
}
