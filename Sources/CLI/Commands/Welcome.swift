import PlainText
import Wallet

/// What `pinctl` alone prints: how the wallet stands, and the next step.
struct Welcome {
  let context: Context

  /// It exits as a usage error does, since a script's empty variable must not pass for a right PIN.
  var report: Report {
    let (state, next) = stateAndNextStep()
    let rows = [
      ("Wallet", context.wallets.name ?? ""), ("State", state), ("Next", next),
      ("More", "'pinctl status' has the details, and 'pinctl --help' the commands."),
    ]
    let width = context.surroundings.standardOutput.windowSize?.columns
    return Report(
      output: labelledLines(rows, width: width), ownExitStatus: Outcome.usage.exitStatus)
  }

  private func stateAndNextStep() -> (state: String, next: String) {
    do {
      let wallet = try context.wallets.chosen()
      let status = try Status(of: wallet)
      guard status.state == .ready else { throw WalletError.refused(status) }
      return (
        "ready, \(counted(status.attemptsRemaining, "attempt")) remaining",
        try nextStep(for: wallet)
      )
    } catch {
      let report = context.wording.describe(error)
      return (report.message, report.hint)
    }
  }

  private func nextStep(for wallet: Wallet) throws -> String {
    if try PhraseChecks(of: wallet).lastTime() == nil {
      return "See that your copy of the seed phrase works, with 'pinctl reset-via-seed --check'."
    }
    let backups = Backups(of: wallet)
    if try backups.isAnythingToKeep(), try backups.last()?.haveSecretsChanged != false {
      return "No backup has your latest secrets. Run 'pinctl backup --auto FILE'."
    }
    return "'pinctl verify' checks the PIN, and 'pinctl secret set NAME' puts a password behind it."
  }
}
