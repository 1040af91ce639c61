import Backend
import CommandLineKit
import PlainText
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
    options: [.yes, .seedFile] + .unlocking + [.json]
      + [Option.language, .force, .tpmOwnerFile].rare(),
    example: "pinctl destroy --wallet old",
    run: DestroyCommand.init)
}

private struct DestroyCommand: Runnable {
  let asksFirst: Bool
  let force: Bool

  init(_ line: Invocation) throws {
    try line.allowOnlyOne(of: .pinFile, .seedFile)
    (asksFirst, force) = (!line.has(.yes), line.has(.force))
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.chosen()
    let destruction = Destruction(of: wallet, force: force)
    try context.input.readCredentials()
    // A backend that cannot check the PIN leaves only the phrase.
    var isOwnerKnown = context.input.has(.seedFile)
    let loss: String
    do {
      guard try wallet.exists() else {
        try destruction.removeRemains()
        throw WalletError.notSetUp
      }
      if asksFirst { _ = try context.input.terminal(instead: .yes) }
      if context.input.has(.seedFile) {
        let recovery = try Recovery(of: wallet, with: try context.input.phrase())
        loss = try confirmLoss(of: destruction.countSecrets(recovery), from: wallet, in: context)
        try destruction.run(recovery)
      } else {
        let subject = Subject(lines: ["DESTROYS this wallet, with all its secrets"])
        let unlocked = try context.unlocker.check(
          try context.input.currentPin(), for: subject, commitFollows: true
        ).unlocked
        isOwnerKnown = true
        loss = try confirmLoss(of: destruction.countSecrets(unlocked), from: wallet, in: context)
        try destruction.run(unlocked)
      }
    } catch let error as BackendError where [.unavailable, .outOfSight].contains(error.kind) {
      throw Report(
        because: error.reason, error.message,
        hint:
          "\(error.hint) If it is gone for good, add --force\(isOwnerKnown ? "" : " and --seed-file").",
        condition: .unknown)
    }
    return Report(done: "Wallet destroyed\(loss)", condition: .notSetUp)
  }

  /// Returns the end of a sentence: what goes, and whether a backup has it. Only the PIN or the phrase tells the count.
  private func confirmLoss(of count: Int?, from wallet: Wallet, in context: Context) throws
    -> String
  {
    let secrets = count.map { counted($0, "secret") } ?? "any secrets, which could not be counted"
    var loss = count == 0 ? "." : ", with \(secrets). " + standingOfBackup(of: wallet, in: context)
    let hasPayments = context.messages.warnIfFails("looking for a backup of the ledger") {
      try Backups(of: wallet).hasAllPayments(
        inFileAt: try Backups(of: wallet).last()?.findCurrentFile())
    }
    if let hasPayments {
      loss +=
        " Its ledger goes too, and \(hasPayments ? "that backup" : "NO backup in sight") has all of those payments."
    }
    let kept = context.messages.warnIfFails(
      "looking for old backups", Backups(of: wallet).places.kept)
    for old in kept ?? [] { loss += " The old backup \(old.path.visible) is left." }
    guard asksFirst else { return loss }
    let (name, terminal) = (wallet.location.name, try context.input.terminal(instead: .yes))
    terminal.say("This removes the wallet '\(name)' for good\(loss)")
    guard try terminal.ask("Type its name to go on: ") == name else {
      throw Report(
        because: .cancelled, "That is not its name, so nothing was removed.",
        hint: "Run the command again.")
    }
    return loss
  }
}

private func standingOfBackup(of wallet: Wallet, in context: Context) -> String {
  guard
    let backup = context.messages.warnIfFails(
      "looking for the last backup", Backups(of: wallet).last)
  else { return "NO backup is known." }
  let time = Timestamp.local(backup.time)
  guard !backup.haveSecretsChanged else {
    return "The last backup, of \(time), does NOT have the latest changes."
  }
  guard let path = backup.findCurrentFile() else {
    return "A backup was made at \(time), but NO file that has them is in sight now."
  }
  let checked = context.messages.warnIfFails(
    "looking for the phrase", PhraseChecks(of: wallet).lastTime)
  return "The backup \(path.visible) has them all."
    + (checked == nil ? " It takes the seed phrase, which was NEVER typed back." : "")
}
