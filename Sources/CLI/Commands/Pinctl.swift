import CommandLineKit
import Platform

package enum Pinctl {
  package static let program: Command = Command(
    "pinctl", "Guard a crypto wallet's secrets with a PIN that counts every guess.",
    details: """
      Wrong PINs bring longer and longer waits, and then a block that only the seed phrase lifts. \
      PINs and phrases come from the terminal, standard input or a file, never from an argument.
      """,
    options: [.version], example: "pinctl set-pin && pinctl verify",
    subcommands: [
      .setPin, .verify, .status, .resetViaSeed, .simulate, .secret, .exec, .confirm, .publicKey,
      .fingerprint, .destroy, .completions, .manual, .help,
    ])

  package static func main() -> Never {
    Process.harden()
    let words = Array(CommandLine.arguments.dropFirst())
    var invocation = Invocation(program: program)
    do {
      try invocation.parse(words)
    } catch {
      // The parser may have stopped before it came to the option.
      let wantsJSON = words.prefix { $0 != "--" }.contains(Option.json.name)
      let context = Context(invocation, wantsJSON: wantsJSON && invocation.mayPrintJSON)
      context.finish { _ in throw error }
    }
    if let text = invocation.helpOrVersion {
      Context(invocation, wantsJSON: false).finish { _ in Report(document: text) }
    }
    invocation.run()
  }
}

extension Invocation {
  /// These two hand standard output over to a secret or to another program.
  fileprivate var mayPrintJSON: Bool {
    !["pinctl exec", "pinctl secret get"].contains(path.fullName)
  }
}

/// Turns a command's body into an entry for the table.
func perform(_ body: @escaping @Sendable (Context) throws -> Report) -> Command.Action {
  { Context($0, wantsJSON: $0.has(.json)).finish(body) }
}
