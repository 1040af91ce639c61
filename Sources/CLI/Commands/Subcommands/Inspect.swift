import CommandLineKit
import JSONOutput
import Transaction

extension Subcommand {
  static let inspect: Subcommand = Subcommand(
    "inspect", "Show what a transaction does. Needs no wallet and no PIN.",
    details:
      "It reads Bitcoin PSBTs, and Ethereum transactions as RLP or JSON. 'confirm' shows the same.",
    arguments: [.transactionFile], options: .previewing + [.json],
    example: "pinctl inspect payment.psbt --expect psbt --account wallet.xpub", run: runInspect)
}

private func runInspect(_ context: Context) throws -> Report {
  let approval = try Approval(reading: context.invocation.arguments[0], in: context)
  let (preview, refusal) = (approval.preview, approval.refusal)
  if context.printer.wantsJSON {
    return refusal ?? Report(message: "Inspected.", fields: preview.fields)
  }
  // Written here, so that a refusal can still have its say after it.
  let output = context.surroundings.standardOutput
  try output.write(preview.text(for: output))
  return refusal ?? Report()
}
