import Coding
import CommandLineKit
import Glibc
import JSONOutput
import PlainText
import Platform
import Rules
import Sodium
import Transaction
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
    details: """
      Giving the PIN is the consent. A warning takes a typed yes, and refuses a script. The signature \
      is in minisign's format.
      """,
    arguments: [.transactionFile],
    options: [.output] + .previewing + [.allow] + .unlocking + [.json],
    example: "pinctl confirm tx.json --expect ethereum",
    run: ConfirmCommand.init)

  static let publicKey: Subcommand = Subcommand(
    "public-key", "Print the minisign public key that checks 'confirm'. Needs no PIN.",
    details: "It stays the same until 'pinctl rotate'.",
    options: .wallet + [.json], example: "pinctl public-key > pinctl.pub",
    run: PublicKeyCommand.init)
}

private struct ConfirmCommand: Runnable {
  let path: String
  let rules: Signer.Rules
  let ownerFiles: OwnerFileOptions
  let isFull: Bool
  let chosenOutput: String?

  init(_ line: Invocation) throws {
    path = line.arguments[0]
    try line.refuseSharedInput(with: [path])
    (rules, ownerFiles, isFull) = (
      try line.rulesForOneFile(), OwnerFileOptions(line), line.has(.full)
    )
    chosenOutput = line.value(.output)
    if Descriptor.number(in: path) != nil, chosenOutput == nil {
      throw UsageError("A transaction from a stream needs --output.")
    }
    if chosenOutput == "-", line.has(.json) {
      throw UsageError("--json and --output - do not go together.")
    }
  }

  func run(in context: Context) throws -> Report {
    let outputPath = chosenOutput ?? path + ".minisig"
    if Path.isFile(path), Path.isSameFile(path, outputPath) {
      throw UsageError("--output would overwrite the transaction.")
    }

    let ownerFiles = try ownerFiles.read(by: context.input)
    let wallet = try context.wallets.existing()
    let destination = try Destination(
      outputPath, name: "the signature", isChosen: chosenOutput != nil, in: context.surroundings)
    let (rulebook, reader) = (try context.rulebookForPrompt(), context.input.reader)
    let review = try Review(
      reading: path, ownerFiles: ownerFiles, payees: rulebook.payees,
      for: Audience(reader: reader, isFull: isFull), in: context)
    let preview = review.preview
    let (consent, unlocked): (Consent, Unlocked)
    do {
      (consent, unlocked) = try review.carryOut(
        Judge.decide(on: preview, under: rules, hasPerson: reader == .person), under: rulebook,
        purpose: "Signs your approval of this")
    } catch let refusal as Refusal {
      let hint = refusal.remedy.map { "To let it pass, give \($0)." } ?? "Check what made the file."
      throw Report(refusal, of: preview, hint: refusal.wayForPerson + hint)
    }
    let seconds = SystemClock().date
    let time = Timestamp.iso8601(seconds)
    let comment = "timestamp:\(seconds)\ttime:\(time)\twallet:\(wallet.location.name)"
    let handout = try Gate(of: wallet).pass(.approval(consent, trustedComment: comment), unlocked)
    let signature = String(decoding: handout.values[0], as: UTF8.self)
    context.printer.endPrompting()
    let earlier = try keepSignatureOfAnotherKey(at: outputPath, than: signature)
    try destination.write(signature)
    var fields = preview.fields
    fields["signature_file"] = .text(outputPath)
    fields["earlier_signature_file"] = .text(earlier)
    let places =
      (outputPath == "-" ? "" : " The signature is in \(outputPath).")
      + (earlier.map { " Another key's signature was there, and is kept as \($0)." } ?? "")
    return Report(message: "Confirmed." + places, isInForce: true, fields: fields)
  }
}

/// Copies another approver's signature to a name with its key's id, and returns that path.
private func keepSignatureOfAnotherKey(at path: String, than signature: String) throws -> String? {
  let (folder, name) = (Folder(containing: path), Path.lastName(of: path))
  guard path != "-", Path.isFile(path),
    let earlier = try folder.read(name).valueUnlessLost(),
    let keyID = Minisign.keyID(inSignatureFile: earlier),
    keyID != Minisign.keyID(inSignatureFile: signature.utf8)
  else { return nil }
  let stem = path.hasSuffix(".minisig") ? String(path.dropLast(".minisig".count)) : path
  var (kept, number) = ("\(stem).\(keyID).minisig", 1)
  while try Path.kind(of: kept) != nil {
    number += 1
    kept = "\(stem).\(keyID)-\(number).minisig"
  }
  let copy = try Descriptor(open: kept, flags: O_WRONLY | O_CREAT | O_EXCL, mode: 0o666)
  try copy.write(earlier)
  try copy.synchronize()
  return kept
}

private struct PublicKeyCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let key = try context.wallets.chosen().publicKey()
    return Report(
      message: "Public key.", output: Minisign.publicKeyFile(key),
      fields: ["public_key": .text(key.base64)])
  }
}
