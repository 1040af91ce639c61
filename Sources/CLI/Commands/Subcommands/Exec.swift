import CommandLineKit
import PlainText
import Wallet
import WalletFormats

extension Option {
  fileprivate static let with: Option = Option(
    "--with", value: "NAME", "Give a further secret too, as {NAME}. May be repeated.")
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
    options: .delivery + [.with] + .unlocking + [Option.statusFD].rare(),
    tail: Argument("COMMAND", "The program and its arguments."),
    example: "pinctl exec age-identity -- age --decrypt --identity {} notes.age",
    failureStatus: 125, run: ExecCommand.init
  ).advising(
    "To pay, run 'pinctl signer set NAME --expect KIND -- COMMAND' once, and then "
      + "'pinctl sign NAME FILE'. --electrum WALLET or --keystore FILE needs no command.",
    for: ["--confirm"] + [Option].previewing.map(\.name))
}

private struct ExecCommand: Runnable {
  let name: String
  /// Those of `--with`.
  let furtherNames: [String]
  let delivery: Signer.Delivery
  let warning: String?
  let tail: [String]

  init(_ line: Invocation) throws {
    (name, tail) = (try line.secretName(), line.tail)
    (delivery, warning) = (try Signer.Delivery(line) ?? .usual, line.warningOfRepeatedVariable)
    var seen: Set<String> = []
    furtherNames = line.values(.with).filter { seen.insert($0).inserted }
    guard furtherNames.allSatisfy(\.isPlainName) else {
      throw UsageError("A secret's name is \(String.plainNameRule).")
    }
    guard !furtherNames.contains(where: { delivery == .file(placeholder: "{\($0)}") }) else {
      throw UsageError("--placeholder and --with cannot have the same name.")
    }
  }

  /// All that can be refused is refused before the PIN is asked for.
  func run(in context: Context) throws -> Report {
    if let warning { context.messages.say(warning, as: .warning) }
    let command = try GivenCommand(tail, in: context.surroundings)
    try delivery.check(against: command.arguments, context.messages)
    let mentioned = Set(command.arguments.flatMap(Placeholders.words))
    guard furtherNames.allSatisfy({ mentioned.contains(Array("{\($0)}".utf8)[...]) }) else {
      throw UsageError("The command would not get a secret of --with. Put {NAME} in its arguments.")
    }
    let (wallet, names) = (try context.wallets.existing(), [name] + furtherNames)
    let listed = names.map { "'\($0)'" }.joined(separator: ", ")
    let handout = try context.release(
      names, to: tail[0], purpose: "Gives \(listed) to \(tail[0].visible)")
    var launch = Launch(command, delivery: delivery)
    try launch.become(with: handout, furtherNames: furtherNames, from: wallet, in: context)
  }
}
