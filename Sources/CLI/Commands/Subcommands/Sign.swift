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
    example: "pinctl sign electrum payment.psbt", failureStatus: 125, run: runSign
  ).advising(
    "Rules are stored: give it to 'pinctl signer set NAME'.",
    for: ([Option].reading + .rules).map(\.name))
}

private func runSign(_ context: Context) throws -> Report {
  let (name, path) = (try context.invocation.secretName(), context.invocation.arguments[1])
  try context.invocation.refuseSharedInput(with: [path])
  let wallet = try context.wallets.existing()
  var copy = wallet.rulebookCopy()
  let rulebook = try copy?.rulebook ?? context.renewRulebookCopy()
  copy = copy ?? wallet.rulebookCopy()
  guard let signer = rulebook[signer: name] else { throw Rulebook.Failure.unknownSigner }
  let program = try signer.findProgram()

  let reader = context.input.reader
  let isOwnSigner = Path.isSameFile(signer.program, try KeystoreSigner.ownProgram())
  let approval = try Approval(
    reading: path, references: signer.references, payees: rulebook.payees,
    for: signer.use(by: reader, isOwnSigner: isOwnSigner), in: context)
  // The gate judges again, by the true rules and record.
  let decision = Judge.decide(
    on: approval.preview, under: signer.rules, hasPerson: reader == .person,
    spent: copy.flatMap { wallet.spent(by: signer, in: $0) } ?? [])
  if case .refuse(let reason) = decision {
    let refusal = SignerRefusal(of: name, reason)
    if let copy { wallet.record(refusal, by: copy) }
    try approval.print()
    throw refusal
  }
  try program.check(approval.preview)

  let (approved, unlocked) = try approval.carryOut(
    decision, under: rulebook, purpose: "Gives '\(name)' to \(signer.program.visible)")
  let released = try wallet.release(toSigner: name, for: approved, unlocked)
  context.input.releaseTerminal(keepingTypeAhead: true)
  context.printer.endPrompting()
  let result = try wallet.handing(released) {
    try program.sign(approval.preview, with: $0, errorOutput: context.surroundings.standardError)
  }
  return try print(result, hiding: released.values[0], to: context.surroundings.standardOutput)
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
