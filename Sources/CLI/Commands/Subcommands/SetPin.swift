import Backend
import CommandLineKit
import Pin
import Wallet
import WalletFormats

extension Option {
  fileprivate static let ifMissing: Option = Option(
    "--if-missing", "Leave an existing wallet alone.")
  fileprivate static let keepPin: Option = Option("--keep-pin", "Change only the settings.")
}

extension Subcommand {
  static let setPin: Subcommand = Subcommand(
    "set-pin", "Create a wallet, or change its PIN and settings.",
    details: """
      A change needs the current PIN, and that check counts like any other. Without a terminal, \
      standard input holds the current PIN, if there is one, and then the new, a line each. A new \
      wallet enrols the phrase in --seed-file, or else generates one and prints it once. Its hash \
      takes 256 MiB and 3 passes. To change only a setting, add --keep-pin.
      """,
    options: ([Option].newPin + [.keepPin]).under("The new PIN")
      + ([Option.ifMissing] + .newPhrase).under("A new wallet and its phrase")
      + .settings + .unlocking + [.json],
    example: "pinctl set-pin --policy backoff",
    run: { try SetPin(context: $0, invocation: $0.invocation).run() })
}

private struct SetPin {
  let context: Context
  let invocation: Invocation

  func run() throws -> Report {
    context.input.usesStandardInput = true
    _ = try invocation.settingsButBackend(over: Settings())
    try invocation.checkNewPhraseOptions()
    for option in [Option].newPin + [.ifMissing] {
      try invocation.allowOnlyOne(of: .keepPin, option)
    }
    let wallet =
      try invocation.has(.keepPin) ? context.wallets.existing() : context.wallets.chosen()
    if try !wallet.exists() {
      do {
        return try createWallet(wallet, in: context)
      } catch WalletError.changedMeanwhile where invocation.has(.ifMissing) {}
    }
    let old = try wallet.settings()
    if invocation.has(.ifMissing) { return Report(.ok, "The wallet exists already.") }
    let settings = try invocation.settings(over: old)
    return try followingServer(from: old.backend, to: settings.backend, in: context) {
      try change($0, from: old, to: settings)
    }
  }

  private func change(_ wallet: Wallet, from old: Settings, to settings: Settings) throws -> Report
  {
    if let option = [Option.seedFile, .seedOutput, .words].first(where: invocation.has) {
      throw UsageError(
        "The wallet exists, so \(option.name) does not apply. For a forgotten PIN there is "
          + "\(context.wording.command("reset-via-seed")), and for a new phrase \(context.wording.command("rotate"))."
      )
    }
    try NewPin.refuseIfDiscarded(in: context)
    try context.input.readCredentials()
    let current = try context.input.currentPin()
    let new = invocation.has(.keepPin) ? nil : try NewPin(context)
    // A new PIN that is no good must not cost an attempt.
    let given = try new?.given(kind: settings.pinKind)
    let (unlocked, line) = try context.unlocker.checkKeepingLine(
      current, title: new == nil ? "Enter" : "Current",
      for: Subject(lines: [new == nil ? "Changes the settings" : "Replaces the PIN"]))
    context.unlocker.mentionFailures(before: unlocked)
    guard unlocked.status.settings == old else { throw WalletError.changedMeanwhile }
    try NewPin.refuseIfOnlyWayIn(to: wallet, unlocked, in: context)
    let pin = try given ?? new?.obtain(kind: settings.pinKind) ?? Pin(line, kind: settings.pinKind)
    let report = Report(
      done: new == nil ? "Settings changed." : "PIN changed.",
      hint: context.wording.advice(
        leaving: old.backend.kind, wasOutdated: unlocked.status.isOutdated, for: settings),
      condition: .known(Status(fresh: settings)))
    let detail = new == nil ? "only the settings; the PIN was kept" : ""
    try context.input.working("Saving…") {
      try wallet.change(unlocked, to: pin, settings: settings, detail: detail) {
        try context.printer.reveal(pin: pin, in: report)
      }
    }
    return report
  }
}
