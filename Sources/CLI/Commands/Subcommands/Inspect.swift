import CommandLineKit
import JSONOutput
import Rules
import Transaction
import Wallet
import WalletFormats

extension Subcommand {
  static let inspect: Subcommand = Subcommand(
    "inspect", "Show what a transaction does. Needs no wallet and no PIN.",
    details:
      "It reads Bitcoin PSBTs, Ethereum transactions as RLP or JSON, and EIP-712 messages. 'confirm' shows the same.",
    arguments: [.transactionFile], options: .previewing + [.wallet, .json],
    example: "pinctl inspect payment.psbt --expect psbt --account wallet.xpub",
    hasDefaultWallet: false, run: InspectCommand.init)
}

private struct InspectCommand: Runnable {
  let path: String
  let rules: Signer.Rules
  let ownerFiles: OwnerFileOptions
  let isFull: Bool

  init(_ line: Invocation) throws {
    path = line.arguments[0]
    try line.refuseSharedInput(with: [path])
    (rules, ownerFiles, isFull) = (
      try line.rulesForOneFile(), OwnerFileOptions(line), line.has(.full)
    )
  }

  func run(in context: Context) throws -> Report {
    // It names the payees of a wallet that is there, and is no worse off without one.
    let wallet = context.wallets.isNamed ? try context.wallets.existing() : context.wallets.usual
    let preview = try Review(
      reading: path, ownerFiles: try ownerFiles.read(by: context.input),
      payees: wallet == nil ? [] : wallet.map(Rulebooks.init)?.beforePin()?.payees,
      for: Audience(isFull: isFull), in: context
    ).preview
    // Nothing is approved, so only an option refuses.
    let decision = Judge.decide(on: preview, under: rules, hasPerson: true)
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
}
