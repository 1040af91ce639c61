import CommandLineKit
import Glibc
import Platform
import Sodium

extension Option {
  fileprivate static let standardInput: Option = Option(
    "--stdin", "Give the secret as standard input, with no line end.")
  fileprivate static let environment: Option = Option(
    "--env", value: "VAR", "Give the secret in this variable.")
}

extension Subcommand {
  static let exec: Subcommand = Subcommand(
    "exec", "Check the PIN, then run a command with a secret.",
    details: """
      By default each {} in the arguments becomes the path of a sealed file in memory. No shell is \
      started. Exits with the command's status, with 125 if pinctl refuses or fails, with 126 if the \
      command cannot run, and with 127 if it is not found.
      """,
    arguments: [.secretName], options: [.standardInput, .environment] + .unlocking,
    tail: Argument("COMMAND", "The program and its arguments."),
    example: "pinctl exec age-identity -- age --decrypt --identity {} notes.age",
    failureStatus: 125, run: { try Exec(context: $0, invocation: $0.invocation).run() })
}

private struct Exec {
  private static let placeholder: [UInt8] = Array("{}".utf8)

  let context: Context
  let invocation: Invocation

  func run() throws -> Report {
    try invocation.allowOnlyOne(of: .standardInput, .environment)
    _ = try context.secretName()
    let variable = try variableName()
    var arguments = Array(Process.rawArguments.suffix(invocation.tail.count))
    let path = try find(invocation.tail[0])
    let usesFile = variable == nil && !invocation.has(.standardInput)
    if usesFile, !arguments.dropFirst().contains(where: { $0.contains(Exec.placeholder) }) {
      throw UsageError(
        "The command would not get the secret. Put {} in its arguments, or use --stdin or --env.")
    }

    let secret = try context.unlockSecret()
    context.input.releaseTerminal(keepingTypeAhead: true)
    context.endPrompting()
    let file = variable == nil ? try secret.withBytes(Descriptor.sealedMemoryFile) : nil
    if usesFile, let file {
      for index in arguments.indices.dropFirst() {
        arguments[index].replace(Exec.placeholder, with: "/dev/fd/\(file.number)".utf8)
      }
    }
    var environment = Process.environmentEntries
    let entry = SecretBytes()
    if let variable {
      guard !secret.contains(0) else {
        throw Report(
          .badInput, "The secret has a NUL byte, which no variable can hold.",
          hint: "Use {} or --stdin.")
      }
      environment.removeAll { $0.starts(with: "\(variable)=".utf8) }
      entry.append("\(variable)=")
      entry.append(contentsOf: secret)
      entry.append(0)
    }
    do {
      try entry.withBytes { entry in
        try Process.replace(
          with: path, arguments: arguments, environment: environment,
          extraEntry: entry.isEmpty ? nil : entry.baseAddress, input: usesFile ? nil : file,
          kept: usesFile ? file : nil)
      }
    } catch let error as SystemError {
      throw cannotRun(error.code)
    }
  }

  private func variableName() throws -> String? {
    guard let name = invocation.value(.environment) else { return nil }
    guard name.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") }),
      name.first?.isNumber == false
    else {
      throw UsageError(
        "--env takes a variable's name: letters, digits and _, not starting with a digit.")
    }
    return name
  }

  /// As `env` would, but before the PIN is asked for.
  private func find(_ command: String) throws -> String {
    let folders = (context.surroundings.environment("PATH") ?? "/usr/bin:/bin").split(
      separator: ":", omittingEmptySubsequences: false)
    let isPath = command.contains("/")
    let candidates = isPath ? [command] : folders.map { ($0.isEmpty ? "." : $0) + "/" + command }
    if let path = candidates.first(where: Path.isExecutable) { return path }
    let exists = isPath ? Path.information(command) != nil : candidates.contains(where: Path.isFile)
    throw cannotRun(exists ? EACCES : ENOENT)
  }

  private func cannotRun(_ code: Int32) -> Report {
    Report(
      outcome: .badInput, message: SystemError("run", "the command", code: code).message,
      hint: "Check the word after --. A script needs a #! line.",
      ownExitStatus: code == ENOENT ? 127 : 126)
  }
}
