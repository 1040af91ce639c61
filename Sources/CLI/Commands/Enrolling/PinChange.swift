import Backend
import Pin
import Wallet
import WalletFormats

/// Gives an unlocked wallet another PIN or other settings, and says what old copies still give away.
struct PinChange {
  let context: Context
  let wallet: Wallet
  let unlocked: Unlocked
  let settings: Settings
  private var recovery: Recovery?

  private var old: Settings { unlocked.status.settings }

  /// Asks a wallet from before version 2.0 for its phrase, if the change would be in vain without.
  init(
    of wallet: Wallet, _ unlocked: Unlocked, to settings: Settings, phrase: LockPhrase,
    in context: Context
  ) throws {
    (self.context, self.wallet, self.unlocked, self.settings) = (
      context, wallet, unlocked, settings
    )
    recovery = try phrase.recoveryIfGiven()
    guard recovery == nil, leavesCopiesBehind, !PinSetting(of: wallet).knowsPhraseKey(unlocked)
    else { return }
    recovery = try phrase.recovery(
      because: "To cut old copies off, enter pinctl's seed phrase",
      otherwise: Report(
        because: .phraseNeeded,
        "This wallet is from before version 2.0, so cutting its old copies off takes the seed phrase, this once. "
          + "Nothing was changed.",
        hint:
          "Give it with --seed-file, or at a terminal. If it is lost, \(context.wording.command("rotate")) "
          + "takes the same options, and makes a new one."))
  }

  func run(to pin: Pin, isSamePin: Bool, detail: String = "", saying message: String) throws
    -> Report
  {
    let report = Report(
      done: message, hint: advice(isSamePin: isSamePin), condition: .known(Status(fresh: settings)))
    try context.input.working("Saving…") {
      try PinSetting(of: wallet).change(
        unlocked, to: pin, settings: settings, detail: detail, recovery: recovery
      ) {
        try context.printer.reveal(in: report)
      }
    }
    return report
  }

  private var leavesCopiesBehind: Bool { settings.isHarderToGuess(than: old) }

  private func advice(isSamePin: Bool) -> String {
    let wasUnsafe = unlocked.status.isUnsafe
    guard recovery != nil || PinSetting(of: wallet).replacesSecretsKey(unlocked) || wasUnsafe else {
      return
        "The key of the secrets could not be replaced, so an old copy with its old PIN opens later secrets too. "
        + "\(context.wording.command("set-pin --keep-pin --seed-file PATH")) replaces it, as does each change after that."
    }
    return context.wording.advice(
      leaving: old, wasUnsafe: wasUnsafe, for: settings, isSamePin: isSamePin)
  }
}
