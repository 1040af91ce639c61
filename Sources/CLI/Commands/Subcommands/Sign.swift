import CommandLineKit
import PlainText
import Platform
import Rules
import Sodium
import Transaction
import Wallet
import WalletFormats

extension Subcommand {
  static let sign: Subcommand = Subcommand(
    "sign", "Show a transaction, check the PIN, and print it signed.",
    details: """
      It goes by what 'signer set' has stored, and no option changes that. A warning takes a typed \
      yes, and refuses a script. It exits with the signer's status, and with 125 if pinctl refuses or fails.
      """,
    arguments: [.secretName, .transactionFile], options: .unlocking,
    example: "pinctl sign electrum payment.psbt", failureStatus: 125, run: SignCommand.init
  ).advising(
    "Rules are stored: give it to 'pinctl signer set NAME'.",
    for: ([Option].reading + .rules).map(\.name))
}

private struct SignCommand: Runnable {
  let name: String
  let path: String

  init(_ line: Invocation) throws {
    (name, path) = (try line.secretName(), line.arguments[1])
    try line.refuseSharedInput(with: [path])
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    var copy = Rulebooks(of: wallet).copy()
    let rulebook = try copy?.rulebook ?? context.renewRulebookCopy()
    copy = copy ?? Rulebooks(of: wallet).copy()
    guard let signer = rulebook[signer: name] else { throw Rulebook.Failure.unknownSigner }
    let program = try signer.findProgram()

    let reader = context.input.reader
    let isOwnSigner = Path.isSameFile(signer.program, try KeystoreSigner.ownProgram())
    let review = try Review(
      reading: path, ownerFiles: signer.ownerFiles, payees: rulebook.payees,
      for: signer.audience(by: reader, isOwnSigner: isOwnSigner), in: context)
    // The gate judges again, by the true rules and record.
    let decision = Judge.decide(
      on: review.preview, under: signer.rules, hasPerson: reader == .person,
      spent: copy.flatMap { Rulebooks(of: wallet).spent(by: signer, in: $0) } ?? [])
    if case .refuse(let reason) = decision {
      let refusal = SignerRefusal(of: name, reason)
      if let copy { Events(of: wallet).record(refusal, by: copy) }
      try review.print()
      throw refusal
    }
    try program.check(review.preview)

    let (consent, unlocked) = try review.carryOut(
      decision, under: rulebook, purpose: "Gives '\(name)' to \(signer.program.visible)")
    let handout = try Gate(of: wallet).pass(.payment(signer: name, consent), unlocked)
    context.input.releaseTerminal(keepingTypeAhead: true)
    context.printer.endPrompting()
    let result = try Gate(of: wallet).handing(handout) {
      try program.sign(review.preview, with: $0, errorOutput: context.surroundings.standardError)
    }
    return try print(result, hiding: handout.values[0], to: context.surroundings.standardOutput)
  }
}

/// A signed transaction is printed as it is, or not at all.
private func print(
  _ result: SignerProcess.Result, hiding secret: SecretBytes, to output: Descriptor
)
  throws -> Report
{
  let mask = SecretMask(secret)
  guard result.status == 0 else {
    try output.write(mask.covering(result.output))
    return Report(ownExitStatus: result.status)
  }
  guard !mask.isWhole(in: result.output) else {
    throw Report(
      .badInput, "The signer printed its secret, so none of its output is shown.",
      hint: "Check its command with 'pinctl signer show'.")
  }
  try output.write(result.output)
  return Report()
}
