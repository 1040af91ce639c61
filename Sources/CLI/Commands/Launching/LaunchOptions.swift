import CommandLineKit
import Glibc
import PlainText
import Platform
import WalletFormats

extension Option {
  fileprivate static let standardInput: Option = Option(
    "--stdin", "Give the secret as standard input, with no line end.")
  fileprivate static let environment: Option = Option(
    "--env", value: "VAR", "Give the secret in this variable.")
  fileprivate static let placeholder: Option = Option(
    "--placeholder", value: "NAME", "Give the secret's file as {NAME}, and leave each {} as it is.")
}

extension [Option] {
  static let delivery: [Option] = [.standardInput, .environment, .placeholder]
}

extension Argument {
  static let command: Argument = Argument("COMMAND", "The program and its arguments.")
}

extension Launch {
  /// From what follows `--` on the command line.
  init(givenIn context: Context) throws {
    let invocation = context.invocation
    try invocation.allowOnlyOne(of: .standardInput, .environment, .placeholder)
    let delivery = try Launch.delivery(in: context)
    let words = Process.rawArguments.suffix(invocation.tail.count)
    self.init(
      program: try Launch.find(invocation.tail[0], in: context), ownName: words.first ?? [],
      arguments: Array(words.dropFirst()), delivery: delivery)
    guard case .file(let placeholder) = delivery else {
      if arguments.contains(Array("{}".utf8)) {
        context.messages.say(
          "With --stdin or --env, {} stays as it is. Leave them out to make it a file.",
          as: .warning)
      }
      return
    }
    guard mentions(placeholder) else {
      throw UsageError(
        "The command would not get the secret. Put \(placeholder) in its arguments, or use --stdin or --env."
      )
    }
  }

  private static func delivery(in context: Context) throws -> Signer.Delivery {
    let invocation = context.invocation
    if invocation.has(.standardInput) { return .standardInput }
    guard let name = invocation.value(.environment) else {
      let name = invocation.value(.placeholder)
      guard name?.isPlainName != false, name != "tx" else {
        throw UsageError("--placeholder takes \(String.plainNameRule), and not tx.")
      }
      return .file(placeholder: "{\(name ?? "")}")
    }
    guard name.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }),
      name.first?.isNumber == false
    else {
      throw UsageError(
        "--env takes a variable's name: letters, digits and _, not starting with a digit.")
    }
    if Set(invocation.values(.environment)).count > 1 {
      context.messages.say(
        "--env was given more than once. Only \(name) gets the secret.", as: .warning)
    }
    return .variable(name)
  }

  /// As `env` would, but before the PIN is asked for.
  private static func find(_ command: String, in context: Context) throws -> String {
    let folders = (context.surroundings.environment("PATH") ?? "/usr/bin:/bin").split(
      separator: ":", omittingEmptySubsequences: false)
    let isPath = command.contains("/")
    let candidates = isPath ? [command] : folders.map { ($0.isEmpty ? "." : $0) + "/" + command }
    if let path = candidates.first(where: Path.isExecutable) { return path }
    let exists = isPath ? Path.information(command) != nil : candidates.contains(where: Path.isFile)
    throw cannotRun(exists ? EACCES : ENOENT)
  }
}
