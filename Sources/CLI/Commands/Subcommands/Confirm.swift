import CommandLineKit
import FoundationEssentials
import Platform
import Sodium
import Terminal
import Wallet

extension Option {
  fileprivate static let output: Option = Option(
    "--output", value: "PATH",
    "Where the signature goes, - for standard output. Default: FILE.minisig.", .file)
}

extension Subcommand {
  static let confirm: Subcommand = Subcommand(
    "confirm", "Show a transaction, check the PIN, and sign exactly those bytes.",
    details: "Giving the PIN is the consent. The signature is in minisign's format.",
    arguments: [Argument("FILE", "The transaction, up to 16 MiB, or - for standard input.", .file)],
    options: [.output] + .unlocking + [.json], example: "pinctl confirm tx.json",
    run: runConfirm)

  static let publicKey: Subcommand = Subcommand(
    "public-key", "Print the minisign public key that checks 'confirm'. Needs no PIN.",
    details: "It stays the same across PIN changes and seed resets.",
    options: .wallet + [.json], example: "pinctl public-key > pinctl.pub",
    run: runPublicKey)
}

private func runConfirm(_ context: Context) throws -> Report {
  let (invocation, path) = (context.invocation, context.invocation.arguments[0])
  let isStream = Input.descriptorNumber(in: path) != nil
  if isStream, !invocation.has(.output) {
    throw UsageError("A transaction from a stream needs --output.")
  }
  if Input.descriptorNumber(in: path) == 0, context.input.takesStandardInput(.pinFile) {
    throw UsageError("The transaction and the PIN cannot share standard input.")
  }
  let outputPath = invocation.value(.output) ?? path + ".minisig"
  if outputPath == "-", context.wantsJSON {
    throw UsageError("--json and --output - do not go together.")
  }
  if Path.isFile(path), Path.isSameFile(path, outputPath) {
    throw UsageError("--output would overwrite the transaction.")
  }

  let wallet = try context.existingWallet()
  let content = try Input.limited(
    "The transaction", to: 16 << 20, try context.input.open(path, name: "the transaction").readToEnd
  )
  guard !content.isEmpty else {
    throw Report(
      .badInput, "The transaction is empty.", hint: "Check the command that made it.")
  }
  let destination = try Destination(
    outputPath, name: "the signature", isChosen: invocation.has(.output), in: context.surroundings)
  let preview = Preview(content)
  try context.surroundings.standardError.write(preview.text)
  // Whoever types the PIN must see what it is for, wherever standard error goes.
  if !context.surroundings.standardError.isTerminal, !invocation.has(.pinFile),
    !invocation.has(.noInput)
  {
    try Terminal.device()?.write(preview.text)
  }

  let signer = Minisign(try context.unlock())
  let seconds = SystemClock().date
  let time = Date(timeIntervalSince1970: Double(seconds)).ISO8601Format()
  let comment = "timestamp:\(seconds)\ttime:\(time)\twallet:\(wallet.location.name)"
  context.endPrompting()
  try destination.write(signer.signatureFile(for: content, trustedComment: comment))
  return Report(
    message: outputPath == "-" ? "Confirmed." : "Confirmed. The signature is in \(outputPath).",
    fields: [
      "signature_file": .text(outputPath), "sha256": .text(preview.digest),
      "size": .number(content.count),
    ])
}

private func runPublicKey(_ context: Context) throws -> Report {
  let key = try context.wallet().publicKey()
  return Report(
    message: "Public key.", output: Minisign.publicKeyFile(key),
    fields: ["public_key": .text(key.base64)])
}
