import Backend
import CommandLineKit
import Platform
import Wallet
import WalletFormats

/// The first `set-pin`, which also enrols a phrase.
func createWallet(_ wallet: Wallet, in context: Context) throws -> Report {
  let invocation = context.invocation
  let settings = try invocation.settings(over: Settings())
  if invocation.has(.pinFile), !invocation.has(.newPinFile), !invocation.has(.generatePin) {
    throw UsageError("A new wallet has no current PIN. Give the new one with --new-pin-file.")
  }
  try NewPhrase.checkOutput(in: context)
  try context.input.readCredentials()
  let given = try NewPhrase.given(in: context)
  let pin = try NewPin(context).obtain(kind: settings.pinKind)
  let new = try given ?? NewPhrase.choose(mayPrint: true, in: context)

  let report = Report(
    done: "PIN set. Created the wallet '\(wallet.location.name)'. \(new.explanation) "
      + "Back up its secrets with \(context.wording.command("backup --auto FILE")): the seed phrase opens a backup, "
      + "and does not replace one.", condition: .known(Status(fresh: settings)))
  try context.input.working("Saving…") {
    try new.committing { savePhrase in
      try wallet.create(
        pin: pin, phrase: new.phrase, custody: new.custody, settings: settings
      ) {
        try savePhrase()
        try context.printer.reveal(phrase: new.wordsToReveal, pin: pin, in: report)
      }
    }
  }
  guard settings.backend.kind == .file, Path.isWritable(BackendSettings.tpmDevice) else {
    return report
  }
  return Report(
    done: report.message,
    hint:
      "This machine has a TPM: \(context.wording.command("set-pin --backend tpm")) gives a count that no restore can rewind.",
    condition: report.condition)
}
