import CommandLineKit
import PlainText
import Rules
import Transaction
import Wallet
import WalletFormats

extension Subcommand {
  static let sign: Subcommand = Subcommand(
    "sign", "Show a transaction, check the PIN, and run a secret's signer on it.",
    details: """
      It goes by what 'signer set' has stored, and no option changes that. It exits as 'exec' does: \
      with the signer's status, and with 125 if pinctl or one of the rules refuses.
      """,
    arguments: [.secretName, .transactionFile], options: .unlocking,
    example: "pinctl sign electrum payment.psbt", failureStatus: 125, run: runSign)
}

private func runSign(_ context: Context) throws -> Report {
  let (name, path) = (try context.invocation.secretName(), context.invocation.arguments[1])
  try context.invocation.refuseSharedInput(with: [path])
  let wallet = try context.wallets.existing()
  guard let copy = wallet.rulebookCopy() else {
    let subject = Subject(lines: ["Looks for the signer '\(name)'. Signs nothing."])
    let unlocked = try context.unlocker.unlock(try context.input.pinLine(.pinFile), for: subject)
    let isThere = try wallet.rulebook(unlocked).rulebook[signer: name] != nil
    throw isThere ? WalletError.previewWasStale : Rulebook.Failure.unknownSigner
  }
  guard let signer = copy.rulebook[signer: name] else { throw Rulebook.Failure.unknownSigner }

  var launch = try Launch(signer)
  let terms = Approval.Terms(
    references: signer.references, expected: signer.expected, payees: copy.rulebook.payees)
  let approval = try Approval(reading: path, handover: launch.handover, on: terms, in: context)
  let (outflow, digest) = (approval.preview.outflow, approval.file.digest)
  let warnings = approval.preview.objections.map(\.code.rawValue)
  func judge(_ spent: [SpendingRecord.Entry]) throws(RuleRefusal) -> Amounts? {
    if let surprise = approval.preview.surprise {
      let expected = signer.expected.joined(separator: " or ")
      throw RuleRefusal(of: name, by: "--expect", "it is \(surprise), and not \(expected)")
    }
    switch SigningRules.decide(
      signer.rules, on: outflow, warnings: warnings, digest: digest, spent: spent)
    {
    case .allow(let amounts): return amounts
    case .refuse(let rule, let reason): throw RuleRefusal(of: name, by: rule, reason)
    }
  }

  // This only spares a PIN. The gate judges again, by the true rules and record.
  do {
    _ = try judge(wallet.spent(by: signer, in: copy) ?? [])
  } catch {
    wallet.record(error, by: copy)
    try approval.print()
    throw error
  }
  try launch.take(approval)
  let unlocked = try approval.unlock(purpose: ["Gives '\(name)' to \(signer.program.visible)"])
  let released = try wallet.release(
    to: signer, of: copy.rulebook, approval: try approval.approved(), digest: digest, unlocked,
    judge: judge)
  try launch.become(with: released, from: wallet, in: context)
}
