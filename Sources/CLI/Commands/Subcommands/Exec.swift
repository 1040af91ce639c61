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
    options: .delivery + [.with] + .unlocking,
    tail: Argument("COMMAND", "The program and its arguments."),
    example: "pinctl exec age-identity -- age --decrypt --identity {} notes.age",
    failureStatus: 125, run: runExec
  ).advising(
    "To pay, run 'pinctl signer set NAME --expect KIND -- COMMAND' once, and then "
      + "'pinctl sign NAME FILE'. --electrum WALLET or --keystore FILE needs no command.",
    for: ["--confirm"] + [Option].previewing.map(\.name))
}

/// All that can be refused is refused before the PIN is asked for.
private func runExec(_ context: Context) throws -> Report {
  let invocation = context.invocation
  let name = try invocation.secretName()
  let delivery = try Signer.Delivery(givenIn: context) ?? .usual
  let command = try GivenCommand(in: context)
  try delivery.check(against: command.arguments, context.messages)
  let further = try furtherNames(for: command, beside: delivery, in: invocation)
  let wallet = try context.wallets.existing()
  try wallet.refuseIfKnownAsBound([name] + further)

  let names = ([name] + further).map { "'\($0)'" }.joined(separator: ", ")
  let unlocked = try context.unlocker.unlock(
    try context.input.currentPin(),
    for: Subject(lines: ["Gives \(names) to \(invocation.tail[0].visible)"]))
  let released = try wallet.release(
    Release([name] + further, to: .program(invocation.tail[0])), unlocked)
  var launch = Launch(command, delivery: delivery)
  try launch.become(with: released, furtherNames: further, from: wallet, in: context)
}

private func furtherNames(
  for command: GivenCommand, beside delivery: Signer.Delivery, in invocation: Invocation
) throws -> [String] {
  let mentioned = Set(command.arguments.flatMap(Placeholders.words))
  var (names, seen): ([String], Set<String>) = ([], [])
  for name in invocation.values(.with) where seen.insert(name).inserted {
    guard name.isPlainName else {
      throw UsageError("A secret's name is \(String.plainNameRule).")
    }
    guard delivery != .file(placeholder: "{\(name)}") else {
      throw UsageError("--placeholder and --with cannot have the same name.")
    }
    guard mentioned.contains(Array("{\(name)}".utf8)[...]) else {
      throw UsageError("The command would not get a secret of --with. Put {NAME} in its arguments.")
    }
    names.append(name)
  }
  return names
}
