import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Wallet
import WalletFormats

extension Subcommand {
  static let history: Subcommand = Subcommand(
    "history", "List wrong PINs, changes, and what the PIN released or approved.",
    details: """
      Oldest first: the latest 1,000 events that took the PIN or the phrase, and 1,000 that did not. \
      Code that runs as you can delete the record, but \
      failures since the last right PIN still appear, with no time.
      """,
    options: .unlocking + [.json], example: "pinctl history | grep wrong-pin",
    run: HistoryCommand.init)
}

private struct HistoryCommand: Runnable {
  init(_ line: Invocation) {}

  func run(in context: Context) throws -> Report {
    let entries = try Events(of: context.wallets.chosen()).list(
      try context.unlocker.unlock("Lists the history"))
    var (lines, objects): (String, [JSON]) = ("", [])
    for (kind, seconds, opened) in entries {
      let detail = opened?.text ?? "(unreadable: it was altered, or is another wallet's)"
      let time = seconds.map(Timestamp.local) ?? "time unknown"
      let name = detail.isEmpty ? kind.name : (kind.name + " ").padded(to: 13)
      lines += time.padded(to: 23) + "  " + name + detail.visible + "\n"
      objects.append(
        .object([
          "time": .text(seconds.map(Timestamp.iso8601)), "event": .text(kind.name),
          "detail": .text(detail), "approval": JSON(encoded: opened?.fields ?? "") ?? .text(nil),
          "method": .text(kind.isRelease ? kind == .released ? "pin" : "fingerprint" : nil),
        ]))
    }
    return Report(
      message: counted(entries.count, "event") + ".", output: lines,
      fields: ["events": .list(objects)])
  }
}

extension Event.Kind {
  fileprivate var name: String {
    switch self {
    case .wrongPin: "wrong-pin"
    case .wrongSeed: "wrong-seed"
    case .blocked: "blocked"
    case .wiped: "wiped"
    case .reset: "reset"
    case .pinChanged: "pin-changed"
    case .rotated: "rotated"
    case .restored: "restored"
    case .released, .releasedToFinger: "released"
    case .confirmed: "confirmed"
    case .refused: "refused"
    case .secretStored: "secret-stored"
    case .secretRemoved: "secret-removed"
    case .secretUndone: "secret-undone"
    case .signerSet: "signer-set"
    case .signerRemoved: "signer-removed"
    case .payeeAdded: "payee-added"
    case .payeeRemoved: "payee-removed"
    }
  }
}
