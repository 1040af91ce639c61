import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Sodium
import Wallet

extension Option {
  fileprivate static let raw: Option = Option(
    "--raw", "Keep a final line end, and allow an empty value.")
  fileprivate static let force: Option = Option("--force", "Replace a secret of that name.")
}

extension Argument {
  static let secretName: Argument = Argument("NAME", "The secret's name.")
}

extension Subcommand {
  static let secret: Subcommand = Subcommand(
    "secret", "Keep secrets behind the PIN.",
    details: "Up to 1,000 secrets of up to 64 KiB each. Their names are encrypted too.",
    example: "pinctl secret set electrum", subcommands: [set, get, list, remove])

  private static let set: Subcommand = Subcommand(
    "set", "Store standard input as a secret, less one final line end.",
    details: "A PEM block keeps its line end. On a terminal it asks twice, without echo.",
    arguments: [.secretName], options: [.raw, .force, .seedFileForLock] + .unlocking + [.json],
    example: "age-keygen | pinctl secret set age-identity",
    run: runSecretSet)

  private static let get: Subcommand = Subcommand(
    "get", "Print a secret's exact bytes.", arguments: [.secretName], options: .unlocking,
    example: "pinctl secret get electrum | wc -c",
    run: runSecretGet)

  private static let list: Subcommand = Subcommand(
    "list", "Print the secrets' names.", options: .unlocking + [.json],
    example: "pinctl secret list",
    run: runSecretList)

  private static let remove: Subcommand = Subcommand(
    "remove", "Remove a secret.", arguments: [.secretName],
    options: [.seedFileForLock] + .unlocking + [.json],
    example: "pinctl secret remove electrum",
    run: runSecretRemove)
}

private func runSecretSet(_ context: Context) throws -> Report {
  let (name, wallet) = (try context.invocation.secretName(), try context.wallets.existing())
  let (phrase, pin) = (try LockPhrase(in: context), try context.input.currentPin())
  let (value, remark) = try context.input.secretValue(isRaw: context.invocation.has(.raw))
  let unlocked = try context.unlocker.unlock(pin, for: Subject(lines: ["Stores '\(name)'"]))
  try phrase.ifNeeded {
    try wallet.storeSecret(
      name, value: value, replacing: context.invocation.has(.force), unlocked, $0)
  }
  return Report(done: "Secret saved." + remark)
}

private func runSecretGet(_ context: Context) throws -> Report {
  let (name, wallet) = (try context.invocation.secretName(), try context.wallets.existing())
  try wallet.refuseIfKnownAsBound([name])
  let pin = try context.input.currentPin()
  let unlocked = try context.unlocker.unlock(pin, for: Subject(lines: ["Prints '\(name)'"]))
  let released = try wallet.release(Release([name], to: .standardOutput), unlocked)
  // A pager at the other end of the pipe will want the terminal.
  context.printer.endPrompting()
  try released.values[0].withBytes { bytes in
    try context.surroundings.standardOutput.write(
      bytes, ifNoneIsTaken: { wallet.takeBack(released) })
  }
  return Report()
}

private func runSecretList(_ context: Context) throws -> Report {
  let names = try context.wallets.chosen().secretNames(try context.unlocker.unlock())
  return Report(
    message: counted(names.count, "secret") + ".", output: names.map { $0 + "\n" }.joined(),
    fields: ["secrets": .list(names.map { .text($0) })])
}

private func runSecretRemove(_ context: Context) throws -> Report {
  let (name, wallet) = (try context.invocation.secretName(), try context.wallets.existing())
  let (phrase, unlocked) = (try LockPhrase(in: context), try context.unlocker.unlock())
  let hadSigner = try phrase.ifNeeded { try wallet.removeSecret(name, unlocked, $0) }
  return Report(done: hadSigner ? "Secret removed, with its signer." : "Secret removed.")
}

extension Invocation {
  func secretName() throws -> String {
    guard let name = arguments.first, name.isPlainName else {
      throw UsageError("A secret's name is \(String.plainNameRule).")
    }
    return name
  }
}
