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

/// What follows `--` on the command line.
struct GivenCommand {
  /// The path that runs.
  let program: String
  /// What the program is told that it is called.
  let ownName: [UInt8]
  /// Those after its name, byte for byte.
  let arguments: [[UInt8]]

  init(_ tail: [String], in surroundings: Surroundings) throws {
    let words = surroundings.rawArguments.suffix(tail.count)
    program = try surroundings.find(program: tail[0])
    (ownName, arguments) = (words.first ?? [], Array(words.dropFirst()))
  }
}

extension Surroundings {
  /// As `env` would, but before the PIN is asked for.
  func find(program: String) throws(Report) -> String {
    let folders = (environment("PATH") ?? "/usr/bin:/bin").split(
      separator: ":", omittingEmptySubsequences: false)
    let isPath = program.contains("/")
    let candidates = isPath ? [program] : folders.map { ($0.isEmpty ? "." : $0) + "/" + program }
    if let path = candidates.first(where: Path.isExecutable) { return path }
    let exists = isPath ? Path.information(program) != nil : candidates.contains(where: Path.isFile)
    throw Report(cannotRun: exists ? EACCES : ENOENT)
  }
}

extension Signer.Delivery {
  static let usual: Signer.Delivery = .file(placeholder: "{}")

  /// Nil if no option names one.
  init?(_ line: Invocation) throws {
    try line.allowOnlyOne(of: .standardInput, .environment, .placeholder)
    if line.has(.standardInput) {
      self = .standardInput
    } else if let name = line.value(.placeholder) {
      guard name.isPlainName, name != "tx" else {
        throw UsageError("--placeholder takes \(String.plainNameRule), and not tx.")
      }
      self = .file(placeholder: "{\(name)}")
    } else if let name = line.value(.environment) {
      guard name.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }),
        name.first?.isNumber == false
      else {
        throw UsageError(
          "--env takes a variable's name: letters, digits and _, not starting with a digit.")
      }
      self = .variable(name)
    } else {
      return nil
    }
  }

  /// Throws if a command with these arguments would not get the secret.
  func check(against arguments: [[UInt8]], _ messages: Messages) throws {
    guard case .file(let placeholder) = self else {
      if arguments.contains(Array("{}".utf8)) {
        messages.say(
          "With --stdin or --env, {} stays as it is. Leave them out to make it a file.",
          as: .warning)
      }
      return
    }
    guard Placeholders.isMentioned(placeholder, in: arguments) else {
      throw UsageError(
        "The command would not get the secret. Put \(placeholder) in its arguments, or use --stdin or --env."
      )
    }
  }
}

extension Invocation {
  /// Nil unless `--env` names several variables.
  var warningOfRepeatedVariable: String? {
    guard Set(values(.environment)).count > 1, let name = value(.environment) else { return nil }
    return "--env was given more than once. Only \(name) gets the secret."
  }
}
