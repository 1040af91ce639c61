import CommandLineKit
import JSONOutput
import Rules
import Transaction
import WalletFormats

extension Subcommand {
  static let inspect: Subcommand = Subcommand(
    "inspect", "Show what a transaction does. Needs no wallet and no PIN.",
    details:
      "It reads Bitcoin PSBTs, Ethereum transactions as RLP or JSON, and EIP-712 messages. 'confirm' shows the same.",
    arguments: [.transactionFile], options: .previewing + [.wallet, .json],
    example: "pinctl inspect payment.psbt --expect psbt --account wallet.xpub",
    hasDefaultWallet: false, run: runInspect)
}

private func runInspect(_ context: Context) throws -> Report {
  let (invocation, path) = (context.invocation, context.invocation.arguments[0])
  try invocation.refuseSharedInput(with: [path])
  // It names the payees of a wallet that is there, and is no worse off without one.
  let wallet = invocation.has(.wallet) ? try context.wallets.existing() : context.wallets.usual
  let preview = try Approval(
    reading: path, references: try context.input.references(),
    payees: wallet == nil ? [] : wallet?.rulebookBeforePin()?.payees,
    for: Use(isFull: invocation.has(.full)), in: context
  ).preview
  // Nothing is approved, so only an option refuses.
  let decision = Judge.decide(on: preview, under: try invocation.rulesForOneFile(), hasPerson: true)
  var refusal: Report?
  if case .refuse(let reason) = decision {
    refusal = Report(reason, of: preview, hint: "Read the preview.")
  }
  if context.printer.wantsJSON {
    return refusal ?? Report(message: "Inspected.", fields: preview.fields)
  }
  // Written here, so that a refusal can still have its say after it.
  let output = context.surroundings.standardOutput
  try output.write(preview.text(for: output))
  return refusal ?? Report()
}
