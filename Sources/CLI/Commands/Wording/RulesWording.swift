import CommandLineKit
import PlainText
import Wallet
import WalletFormats

extension Wording {
  func describe(_ refusal: RuleRefusal) -> Report {
    let hint =
      refusal.rule == "--lock"
      ? "Use \(command("sign \(refusal.name) FILE")). To lift the lock, run \(command("signer remove \(refusal.name)")) with the seed phrase."
      : "\(command("signer show \(refusal.name)")) has the rules."
        + (refusal.rule == "--known-payees" ? " \(command("payee add")) adds a payee." : "")
    return Report(
      .badInput, "The rule \(refusal.rule) of '\(refusal.name)' refuses this: \(refusal.reason).",
      hint: "No attempt was spent. " + hint)
  }

  func describe(_ failure: Rulebook.Failure) -> Report {
    switch failure {
    case .unknownSigner:
      Report(
        .badInput, "There is no signer of that name.",
        hint: "See \(command("signer list")), or make one with \(command("signer set")).")
    case .unknownPayee:
      Report(.badInput, "There is no payee of that name.", hint: "See \(command("payee list")).")
    case .payeeNameTaken:
      Report(
        .badInput, "A payee of that name exists.",
        hint: "To change its address, first run \(command("payee remove NAME")).")
    case .addressTaken(let name):
      Report(
        .badInput, "That address is the payee '\(name)' already.", hint: "Nothing was changed.")
    case .full:
      Report(
        .badInput,
        "A wallet holds at most \(Rulebook.payeeLimit) payees, and \(byteSize(Rulebook.sizeLimit)) of "
          + "signers and payees together.",
        hint: "Remove some, or give --abi the ABI alone in place of a whole artifact.")
    }
  }

  func describeNeedForPhrase(toChange lockedNames: [String]) -> Report {
    let names = lockedNames.map { "'\($0)'" }.joined(separator: ", ")
    let hint =
      invocation.accepts(.oldSeedFile)
      ? "Give it with --old-seed-file. If it is lost, --drop-locked discards the locked secrets."
      : "Give it with --seed-file, or at a terminal."
    return Report(
      .badInput, "This touches the lock of \(names), and so takes the wallet's seed phrase.",
      hint: "Nothing was changed. " + hint)
  }
}
