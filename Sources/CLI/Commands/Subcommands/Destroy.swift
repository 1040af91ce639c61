import Backend
import CommandLineKit
import Wallet

extension Option {
  fileprivate static let yes: Option = Option("--yes", "Do not ask whether you are sure.")
  fileprivate static let force: Option = Option(
    "--force", "Go on even if the backend does not answer, and leave its part.")
}

extension Subcommand {
  static let destroy: Subcommand = Subcommand(
    "destroy", "Remove a wallet and its secrets from both folders and the backend.",
    details: "Needs the PIN, or the phrase with --seed-file.",
    options: [.yes, .seedFile, .language, .force, .tpmOwnerFile] + .unlocking + [.json],
    example: "pinctl destroy --wallet old",
    run: runDestroy)
}

private func runDestroy(_ context: Context) throws -> Report {
  let (invocation, wallet) = (context.invocation, try context.wallets.chosen())
  let force = invocation.has(.force)
  try invocation.allowOnlyOne(of: .pinFile, .seedFile)
  try context.input.readCredentials()
  // A backend that cannot check the PIN leaves only the phrase.
  var isOwnerKnown = invocation.has(.seedFile)
  do {
    guard try wallet.exists() else {
      try wallet.removeRemains(force: force)
      throw WalletError.notSetUp
    }
    if !invocation.has(.yes) {
      let name = wallet.location.name
      let terminal = try context.input.terminal(instead: .yes)
      terminal.say("This removes the wallet '\(name)' and its secrets for good.")
      guard try terminal.ask("Type its name to go on: ") == name else {
        throw Report(
          .badInput, "That is not its name, so nothing was removed.",
          hint: "Run the command again.")
      }
    }
    if invocation.has(.seedFile) {
      try wallet.destroy(try wallet.recover(with: try context.input.phrase()), force: force)
    } else {
      let unlocked = try context.unlocker.check(try context.input.currentPin())
      isOwnerKnown = true
      try wallet.destroy(unlocked, force: force)
    }
  } catch let error as BackendError where [.unavailable, .outOfSight].contains(error.kind) {
    throw Report(
      .unavailable, error.message,
      hint:
        "\(error.hint) If it is gone for good, add --force\(isOwnerKnown ? "" : " and --seed-file").",
      condition: .unknown)
  }
  return Report(done: "Wallet destroyed.", condition: .notSetUp)
}
