import CommandLineKit
import JSONOutput
import Transaction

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
  // It names the payees of a wallet that is there, and is no worse off without one.
  let wallet =
    context.invocation.has(.wallet) ? try context.wallets.existing() : context.wallets.usual
  let approval = try Approval(reading: context.invocation.arguments[0], for: wallet, in: context)
  let (preview, refusal) = (approval.preview, approval.refusal)
  if context.printer.wantsJSON {
    return refusal ?? Report(message: "Inspected.", fields: preview.fields)
  }
  // Written here, so that a refusal can still have its say after it.
  let output = context.surroundings.standardOutput
  try output.write(preview.text(for: output))
  return refusal ?? Report()
}
