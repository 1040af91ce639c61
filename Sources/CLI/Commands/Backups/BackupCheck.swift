import JSONOutput
import PlainText
import Platform
import Terminal
import Wallet
import WalletFormats

/// `restore --check`, which also tells the wallets on this device what it has found.
struct BackupCheck {
  let source: BackupSource
  let context: Context

  func run() throws -> Report {
    let file = try source.read(by: context.input)
    let (readings, wallets) = (try context.input.phrase(), walletsOnThisDevice())
    if let rotated = wallets.first(where: { Backups(of: $0).hasRotated(since: file) }) {
      context.messages.say(
        "This backup is from before the wallet '\(rotated.location.name)' was rotated, and takes the phrase of that time. "
          + "It does not check the present one. Make a new backup for that.", as: .warning)
    }
    let backup = try source.open(file, with: readings)
    var report = Report(
      message: "The seed phrase opens the backup. It holds " + backup.summary,
      fields: backup.fields)
    var left: [String] = []
    for wallet in wallets {
      PhraseChecks(of: wallet).note(by: backup)
      if Backups(of: wallet).hasChanged(since: file) {
        context.messages.say(
          "The wallet '\(wallet.location.name)' has changed since. Make a new backup.", as: .warning
        )
      }
      // One that lacks a value is no reason to give up another.
      guard backup.unreadableNames.isEmpty else { continue }
      let old = context.messages.warnIfFails("looking for old backups") {
        try Backups(of: wallet).places.kept(madeNeedlessBy: backup)
      }
      for path in old ?? [] {
        guard try wantsDeleted(path) else {
          left.append(path)
          continue
        }
        try Backups(of: wallet).places.delete(kept: path, madeNeedlessBy: backup)
        context.messages.say("Deleted \(path).")
      }
    }
    report.fields["old_backups"] = .list(left.map(JSON.text))
    if !left.isEmpty {
      report.hint =
        "You can now delete what the old phrase opens: \(left.joined(separator: ", ")). "
        + BackupCheck.onlyInOld
    }
    return report
  }

  private static let onlyInOld: String =
    "Whatever was purged since, or dropped by --drop-locked, goes with it."

  /// Only whoever has typed the phrase is asked.
  private func wantsDeleted(_ path: String) throws -> Bool {
    guard context.surroundings.standardInput.isTerminal,
      context.input.asksOnTerminal(for: .seedFile),
      let terminal = context.input.terminalIfAny()
    else { return false }
    terminal.say(
      "This backup is good. \(path.visible) is from before 'rotate', and the old phrase opens it. "
        + BackupCheck.onlyInOld)
    return try terminal.askForYes("Type yes to delete that one: ")
  }

  /// Every wallet here, whatever its name, since any of them may be the backup's.
  private func walletsOnThisDevice() -> [Wallet] {
    let chosen = context.wallets.current
    defer { context.wallets.current = chosen }
    // A check needs no home, and a wallet that cannot be found has nothing to do with it.
    let names = (try? context.wallets.roots().names()) ?? []
    return names.compactMap { try? context.wallets.named($0) }
  }

}
