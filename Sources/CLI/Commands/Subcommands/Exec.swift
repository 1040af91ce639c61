import CommandLineKit
import Glibc
import PlainText
import Platform
import Sodium
import Transaction
import Wallet
import WalletFormats

extension Option {
  fileprivate static let standardInput: Option = Option(
    "--stdin", "Give the secret as standard input, with no line end.")
  fileprivate static let environment: Option = Option(
    "--env", value: "VAR", "Give the secret in this variable.")
  fileprivate static let with: Option = Option(
    "--with", value: "NAME", "Give a further secret too, as {NAME}. May be repeated.")
  fileprivate static let confirm: Option = Option(
    "--confirm", value: "FILE",
    "Show this transaction first. {tx} becomes the path of a sealed copy, and {tx:text} its text.",
    .file)
}

extension Subcommand {
  static let exec: Subcommand = Subcommand(
    "exec", "Check the PIN, then run a command with a secret.",
    details: """
      By default each {} in the arguments becomes the path of a sealed file in memory. No shell is \
      started. sudo, ssh and Python's subprocess close that file before it is read: there, use --stdin \
      and give /dev/stdin as the path. Exits with the command's status, with 125 if pinctl refuses or fails, with 126 if the \
      command cannot run, and with 127 if it is not found.
      """,
    arguments: [.secretName],
    options: [.standardInput, .environment, .with, .confirm] + .previewing + .unlocking,
    tail: Argument("COMMAND", "The program and its arguments."),
    example: "pinctl exec age-identity -- age --decrypt --identity {} notes.age",
    failureStatus: 125, run: { try Exec.run($0) })
}

private struct Exec {
  /// Linux refuses an argument of this size or more.
  private static let argumentLimit: Int = 128 << 10

  private let context: Context
  private let invocation: Invocation
  /// Those after the program's name, byte for byte.
  private let arguments: [[UInt8]]
  /// The words in them that could be placeholders.
  private let mentioned: Set<ArraySlice<UInt8>>
  private var placeholders: Placeholders = Placeholders()
  /// The files that the placeholders name.
  private var files: [Descriptor] = []

  static func run(_ context: Context) throws -> Report {
    var exec = Exec(context)
    try exec.run()
  }

  private init(_ context: Context) {
    self.context = context
    invocation = context.invocation
    arguments = Process.rawArguments.suffix(invocation.tail.count - 1)
    mentioned = Set(arguments.flatMap(Placeholders.words))
  }

  /// All that can be refused is refused before the PIN is asked for.
  private mutating func run() throws -> Never {
    try invocation.allowOnlyOne(of: .standardInput, .environment)
    let name = try context.invocation.secretName()
    let variable = try variableName()
    let program = try find(invocation.tail[0])
    let usesFile = variable == nil && !invocation.has(.standardInput)
    if usesFile, !mentions("{}") {
      throw UsageError(
        "The command would not get the secret. Put {} in its arguments, or use --stdin or --env.")
    }
    if !usesFile, arguments.contains(Array("{}".utf8)) {
      context.messages.say(
        "With --stdin or --env, {} stays as it is. Leave them out to make it a file.", as: .warning)
    }
    let furtherNames = try furtherNames()
    let wallet = try context.wallets.existing()
    let approval = try readTransaction(for: program)

    let names = ([name] + furtherNames).map { "'\($0)'" }.joined(separator: ", ")
    let purpose = ["Gives \(names) to \(invocation.tail[0].visible)"]
    let unlocked =
      try approval?.unlock(purpose: purpose)
      ?? context.unlocker.unlock(try context.input.pinLine(.pinFile), for: Subject(lines: purpose))
    let request = Release(
      [name] + furtherNames, to: .program(invocation.tail[0]),
      approval: approval?.preview.historyDetail)
    let values = try wallet.release(request, unlocked)
    let (secret, furtherSecrets) = (values[0], values.dropFirst())
    context.input.releaseTerminal(keepingTypeAhead: true)
    context.printer.endPrompting()

    if usesFile { try secret.withBytes { try handOver($0, as: "{}") } }
    for (name, value) in zip(furtherNames, furtherSecrets) {
      try value.withBytes { try handOver($0, as: "{\(name)}") }
    }
    if let approval, mentions("{tx}") {
      try approval.file.bytes.withUnsafeBytes { try handOver($0, as: "{tx}") }
    }
    let input =
      invocation.has(.standardInput) ? try secret.withBytes(Descriptor.sealedMemoryFile) : nil
    try become(program, input: input, variable: variable.map { ($0, secret) })
  }

  private func furtherNames() throws -> [String] {
    var (names, seen): ([String], Set<String>) = ([], [])
    for name in invocation.values(.with) where seen.insert(name).inserted {
      guard name.isPlainName else {
        throw UsageError("A secret's name is \(String.plainNameRule).")
      }
      guard name != "tx" || !invocation.has(.confirm) else {
        throw UsageError("With --confirm, {tx} is the transaction, and cannot be a secret too.")
      }
      guard mentions("{\(name)}") else {
        throw UsageError(
          "The command would not get a secret of --with. Put {NAME} in its arguments.")
      }
      names.append(name)
    }
    return names
  }

  private func mentions(_ word: String) -> Bool { mentioned.contains(Array(word.utf8)[...]) }

  private mutating func handOver(_ bytes: UnsafeRawBufferPointer, as word: String) throws {
    let file = try Descriptor.sealedMemoryFile(bytes)
    files.append(file)
    placeholders.set(word, to: "/dev/fd/\(file.number)")
  }

  /// Nil without `--confirm`.
  private mutating func readTransaction(for program: String) throws -> Approval? {
    guard let path = invocation.value(.confirm) else {
      if let option = [Option].previewing.first(where: invocation.has) {
        throw UsageError("\(option.name) needs --confirm.")
      }
      return nil
    }
    let isBound = mentions("{tx}") || mentions("{tx:text}")
    let ownSigner = Folder(containing: try Process.executablePath()).path(
      of: "pinctl-sign-ethereum")
    let handover: Use.Handover =
      !isBound ? .nothing : Path.isSameFile(program, ownSigner) ? .fileToOwnSigner : .file
    let approval = try Approval(reading: path, handover: handover, in: context)
    if mentions("{tx:text}") { try setText(of: approval) }
    return approval
  }

  private mutating func setText(of approval: Approval) throws {
    func refusal(_ reason: String) -> Report {
      Report(
        .badInput, "The transaction cannot be {tx:text}: \(reason).",
        hint: "Use {tx}, which is a file.")
    }
    guard let text = approval.preview.argumentText else {
      throw refusal(approval.preview.kind == "psbt" ? "it is a broken PSBT" : "it is binary")
    }
    placeholders.set("{tx:text}", to: text)
    guard arguments.allSatisfy({ placeholders.filled(in: $0).count < Exec.argumentLimit }) else {
      throw refusal("an argument has less than \(byteSize(Exec.argumentLimit))")
    }
    let mayBeOptions = arguments.prefix { $0 != Array("--".utf8) }
    if text.utf8.first == UInt8(ascii: "-"),
      mayBeOptions.contains(where: { $0.starts(with: "{tx:text}".utf8) })
    {
      throw refusal("it starts with -, and the command would take it for an option")
    }
  }

  private func become(
    _ program: String, input: Descriptor?, variable: (name: String, value: SecretBytes)?
  )
    throws -> Never
  {
    var environment = Process.environmentEntries
    let entry = SecretBytes()
    if let (name, value) = variable {
      guard !value.contains(0) else {
        throw Report(
          .badInput, "The secret has a NUL byte, which no variable can hold.",
          hint: "Use {} or --stdin.")
      }
      environment.removeAll { $0.starts(with: "\(name)=".utf8) }
      entry.append("\(name)=")
      entry.append(contentsOf: value)
      entry.append(0)
    }
    let ownName = Process.rawArguments.suffix(invocation.tail.count).prefix(1)
    do {
      try entry.withBytes { entry in
        try Process.replace(
          with: program, arguments: ownName + arguments.map(placeholders.filled),
          environment: environment,
          extraEntry: entry.isEmpty ? nil : entry.baseAddress, input: input, kept: files)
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
    if Set(invocation.values(.environment)).count > 1 {
      context.messages.say(
        "--env was given more than once. Only \(name) gets the secret.", as: .warning)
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
