import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Sodium
import Wallet
import WalletFormats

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
    arguments: [.secretName], options: [.raw, .force] + .unlocking + [.json],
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
    "remove", "Remove a secret.", arguments: [.secretName], options: .unlocking + [.json],
    example: "pinctl secret remove electrum",
    run: runSecretRemove)
}

private func runSecretSet(_ context: Context) throws -> Report {
  let (name, wallet) = (try context.secretName(), try context.existingWallet())
  let pin = try context.input.pinLine(.pinFile)
  let (value, remark) = try context.readSecretValue()
  let unlocked = try context.unlock(pin, for: Subject(lines: ["Stores '\(name)'"]))
  try wallet.storeSecret(name, value: value, replacing: context.invocation.has(.force), unlocked)
  return Report(.ok, "Secret saved." + remark)
}

private func runSecretGet(_ context: Context) throws -> Report {
  let (name, wallet) = (try context.secretName(), try context.existingWallet())
  let pin = try context.input.pinLine(.pinFile)
  let unlocked = try context.unlock(pin, for: Subject(lines: ["Prints '\(name)'"]))
  let value = try wallet.release(Release([name], to: .standardOutput), unlocked)[0]
  // A pager at the other end of the pipe will want the terminal.
  context.endPrompting()
  try context.surroundings.standardOutput.write(value)
  return Report()
}

private func runSecretList(_ context: Context) throws -> Report {
  let names = try context.wallet().secretNames(try context.unlock())
  return Report(
    message: counted(names.count, "secret") + ".", output: names.map { $0 + "\n" }.joined(),
    fields: ["secrets": .list(names.map { .text($0) })])
}

private func runSecretRemove(_ context: Context) throws -> Report {
  let name = try context.secretName()
  try context.wallet().removeSecret(name, try context.unlock())
  return Report(.ok, "Secret removed.")
}

extension Context {
  func secretName() throws -> String {
    guard let name = invocation.arguments.first, name.isPlainName else {
      throw UsageError("A secret's name is \(String.plainNameRule).")
    }
    return name
  }

  /// The remark tells what was stored, where that may not be what the user expects.
  fileprivate func readSecretValue() throws -> (value: SecretBytes, remark: String) {
    var remark = ""
    let value = try Input.limited("The secret", to: SecretsFile.valueLimit) { limit in
      guard surroundings.standardInput.isTerminal else {
        // Whatever writes to the pipe may itself be asking on the terminal.
        input.releaseTerminal()
        let value = try surroundings.standardInput.readToEnd(limit: limit + 2)
        if !invocation.has(.raw) { remark = value.trimForStorage() }
        guard value.count <= limit else { throw InputTooLong(limit: limit) }
        return value
      }
      guard let terminal = input.terminalIfAny() else {
        throw Report(
          .badInput, "The secret cannot be asked for.", hint: "Pipe it to standard input.")
      }
      let value = try terminal.askHidden("Secret: ", limit: limit)
      guard try terminal.askHidden("Secret again: ", limit: limit) == value else {
        throw Report(
          .badInput, "The two entries did not match.",
          hint: "Try again. A secret of several lines must be piped in.")
      }
      return value
    }
    // Far more often a command that failed upstream than a secret.
    guard !value.isEmpty || invocation.has(.raw) else {
      throw Report(
        .badInput,
        "The secret is empty"
          + (input.takesStandardInput(.pinFile) ? ": --pin-file took the only line." : "."),
        hint: "Pipe it to standard input, or add --raw to store an empty one.")
    }
    return (value, remark)
  }
}

extension SecretBytes {
  /// Drops the line end that `echo` and editors add, and returns what is worth saying about the rest.
  fileprivate func trimForStorage() -> String {
    let lines = split { $0 == 0x0a || $0 == 0x0d }
    // ssh cannot load a key without its last line end.
    let isPEM =
      lines.contains {
        $0.starts(with: "-----BEGIN ".utf8) || $0.starts(with: "\u{feff}-----BEGIN ".utf8)
      }
      && lines.last?.starts(with: "-----END ".utf8) == true
    let (lineCount, sizeBefore) = (lines.count, count)
    if !isPEM { dropLineEnd() }

    var remark = ""
    if count < sizeBefore, contains(0x0a) {
      remark +=
        " It has \(counted(lineCount, "line")), and was stored without its final line end; --raw keeps that."
    }
    if starts(with: "\u{feff}".utf8) {
      remark +=
        " It starts with a byte order mark, which was stored as part of it, with or without --raw. "
        + "Most programs will not expect one."
    }
    return remark
  }
}
