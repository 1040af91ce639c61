import CommandLineKit
import PlainText
import Wallet
import WalletFormats

extension Option {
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
    options: .delivery + [.with, .confirm] + .previewing + .unlocking,
    tail: .command,
    example: "pinctl exec age-identity -- age --decrypt --identity {} notes.age",
    failureStatus: 125, run: runExec)
}

/// All that can be refused is refused before the PIN is asked for.
private func runExec(_ context: Context) throws -> Report {
  let invocation = context.invocation
  let name = try invocation.secretName()
  var launch = try Launch(givenIn: context)
  let further = try furtherNames(for: launch, in: invocation)
  let wallet = try context.wallets.existing()
  try wallet.refuseIfKnownAsLocked([name] + further)

  let approval = try invocation.value(.confirm).map {
    try Approval(reading: $0, handover: launch.handover, for: wallet, in: context)
  }
  if let approval {
    try launch.take(approval)
  } else if let option = [Option].previewing.first(where: invocation.has) {
    throw UsageError("\(option.name) needs --confirm.")
  }

  let names = ([name] + further).map { "'\($0)'" }.joined(separator: ", ")
  let purpose = ["Gives \(names) to \(invocation.tail[0].visible)"]
  let unlocked =
    try approval?.unlock(purpose: purpose)
    ?? context.unlocker.unlock(try context.input.pinLine(.pinFile), for: Subject(lines: purpose))
  let request = Release(
    [name] + further, to: .program(invocation.tail[0]), approval: try approval?.approved())
  try launch.become(
    with: try wallet.release(request, unlocked), furtherNames: further, from: wallet, in: context)
}

private func furtherNames(for launch: Launch, in invocation: Invocation) throws -> [String] {
  var (names, seen): ([String], Set<String>) = ([], [])
  for name in invocation.values(.with) where seen.insert(name).inserted {
    guard name.isPlainName else {
      throw UsageError("A secret's name is \(String.plainNameRule).")
    }
    guard name != "tx" || !invocation.has(.confirm) else {
      throw UsageError("With --confirm, {tx} is the transaction, and cannot be a secret too.")
    }
    guard launch.delivery != .file(placeholder: "{\(name)}") else {
      throw UsageError("--placeholder and --with cannot have the same name.")
    }
    guard launch.mentions("{\(name)}") else {
      throw UsageError("The command would not get a secret of --with. Put {NAME} in its arguments.")
    }
    names.append(name)
  }
  return names
}
