import PlainText
import Platform
import Terminal
import Wallet

/// For whoever has just typed the PIN for a first secret. Returns what to add to the message, after a space.
/// The secret is stored by now, so nothing here fails the command.
func offerAutomaticBackup(of wallet: Wallet, in context: Context) -> String {
  let later = " It has no backup yet: \(context.wording.command("backup --auto FILE")) makes one."
  do {
    guard try Backups(of: wallet).places.automatic() == nil else { return "" }
    guard let terminal = context.input.terminalIfAny() else { return later }
    terminal.say("The secret is stored, and only on this disk. pinctl can back up each change.")
    while true {
      let answer = try terminal.askForPath("A file for that, best on another drive (Enter skips): ")
      guard !["", "n", "no"].contains(answer.lowercased()) else { return later }
      guard answer.contains("/") else {
        terminal.say("Give a path, such as /media/usb/wallet.pinctl.")
        continue
      }
      let home = context.surroundings.environment("HOME") ?? "~"
      let path = answer.hasPrefix("~/") ? home + answer.dropFirst() : answer
      do {
        try BackupWriter(wallet: wallet).makeAutomatic(at: path, replacing: .earlierBackupOrNothing)
        return " It is backed up to \(path), and so will each change be."
      } catch {
        terminal.say(context.wording.describe(error).message.visible)
      }
    }
  } catch {
    return later
  }
}
