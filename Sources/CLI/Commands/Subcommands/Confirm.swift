import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Sodium
import Wallet
import WalletFormats

extension Option {
  fileprivate static let output: Option = Option(
    "--output", value: "PATH",
    "Where the signature goes, - for standard output. Default: FILE.minisig.", .file)
}

extension Subcommand {
  static let confirm: Subcommand = Subcommand(
    "confirm", "Show a transaction, check the PIN, and sign exactly those bytes.",
    details: "Giving the PIN is the consent. The signature is in minisign's format.",
    arguments: [.transactionFile],
    options: [.output] + .previewing + .unlocking + [.json], example: "pinctl confirm tx.json",
    run: runConfirm)

  static let publicKey: Subcommand = Subcommand(
    "public-key", "Print the minisign public key that checks 'confirm'. Needs no PIN.",
    details: "It stays the same until 'pinctl rotate'.",
    options: .wallet + [.json], example: "pinctl public-key > pinctl.pub",
    run: runPublicKey)
}

private func runConfirm(_ context: Context) throws -> Report {
  let (invocation, path) = (context.invocation, context.invocation.arguments[0])
  let isStream = Input.descriptorNumber(in: path) != nil
  if isStream, !invocation.has(.output) {
    throw UsageError("A transaction from a stream needs --output.")
  }
  let outputPath = invocation.value(.output) ?? path + ".minisig"
  if outputPath == "-", context.printer.wantsJSON {
    throw UsageError("--json and --output - do not go together.")
  }
  if Path.isFile(path), Path.isSameFile(path, outputPath) {
    throw UsageError("--output would overwrite the transaction.")
  }

  let wallet = try context.wallets.existing()
  let approval = try Approval(reading: path, in: context)
  let destination = try Destination(
    outputPath, name: "the signature", isChosen: invocation.has(.output), in: context.surroundings)
  let (unlocked, preview) = try approval.unlock()
  let seconds = SystemClock().date
  let time = Timestamp.iso8601(seconds)
  let comment = "timestamp:\(seconds)\ttime:\(time)\twallet:\(wallet.location.name)"
  let signature = wallet.sign(
    approval.file.bytes, approval: preview.historyDetail, trustedComment: comment, unlocked)
  context.printer.endPrompting()
  try destination.write(signature)
  var fields = preview.fields
  fields["signature_file"] = .text(outputPath)
  return Report(
    message: outputPath == "-" ? "Confirmed." : "Confirmed. The signature is in \(outputPath).",
    isInForce: true, fields: fields)
}

private func runPublicKey(_ context: Context) throws -> Report {
  let key = try context.wallets.chosen().publicKey()
  return Report(
    message: "Public key.", output: Minisign.publicKeyFile(key),
    fields: ["public_key": .text(key.base64)])
}
