import Backend
import CommandLineKit
import Pin
import Platform
import Wallet
import WalletFormats

extension Option {
  fileprivate static let ifMissing: Option = Option(
    "--if-missing", "Leave an existing wallet alone.")
  fileprivate static let keepPin: Option = Option("--keep-pin", "Change only the settings.")
  fileprivate static let check: Option = Option(
    "--check", "Only say whether the new PIN would be taken. It needs no current one.")
}

extension Subcommand {
  static let setPin: Subcommand = Subcommand(
    "set-pin", "Create a wallet, or change its PIN and settings.",
    details: """
      A change needs the current PIN, and that check counts like any other. Without a terminal, \
      standard input holds the current PIN, if there is one, and then the new, a line each. A new \
      wallet enrols the phrase in --seed-file, or else generates one and prints it once. Its hash \
      takes 256 MiB and 3 passes. To change only a setting, add --keep-pin. A change replaces \
      the key of the secrets; for that, a wallet from before 2.0 needs its phrase once, in --seed-file.
      """,
    options: ([Option].newPin + [.keepPin, .check]).under("The new PIN")
      + ([Option.ifMissing] + .newPhrase).under("A new wallet and its phrase")
      + .settings + .unlocking + [.json],
    example: "pinctl set-pin",
    run: SetPinCommand.init)
}

private struct SetPinCommand: Runnable {
  let change: SettingsChange
  let newPin: NewPinOptions
  let newPhrase: NewPhraseOptions
  let keepsPin: Bool
  let isOnlyIfMissing: Bool
  let isOnlyCheck: Bool

  init(_ line: Invocation) throws {
    (change, newPin, newPhrase) = (
      try SettingsChange(line), try NewPinOptions(line), try NewPhraseOptions(line)
    )
    for option in [Option.newPinFile, .generatePin, .passcode, .noPasscode, .ifMissing] {
      try line.allowOnlyOne(of: .keepPin, option)
    }
    (keepsPin, isOnlyIfMissing) = (line.has(.keepPin), line.has(.ifMissing))
    for option in [Option.keepPin, .generatePin, .ifMissing, .pinFile] + .newPhrase {
      try line.allowOnlyOne(of: .check, option)
    }
    isOnlyCheck = line.has(.check)
  }

  func run(in context: Context) throws -> Report {
    context.input.usesStandardInput = true
    let wallet = try keepsPin ? context.wallets.existing() : context.wallets.chosen()
    if isOnlyCheck {
      let kind = try change.applied(to: wallet.exists() ? wallet.settings() : Settings()).pinKind
      try NewPin(newPin, in: context).judge(kind: kind, mayFollowCurrent: wallet.exists())
      return Report(.ok, "That \(kind.noun) would be taken. Nothing was changed.")
    }
    if try !wallet.exists() {
      do {
        return try create(wallet, in: context)
      } catch WalletError.changedMeanwhile where isOnlyIfMissing {}
    }
    let old = try wallet.settings()
    if isOnlyIfMissing { return Report(.ok, "The wallet exists already.") }
    let settings = try change.applied(to: old)
    return try followingServer(from: old.backend, to: settings.backend, in: context) {
      try change($0, from: old, to: settings, in: context)
    }
  }

  /// The first `set-pin`, which also enrols a phrase.
  private func create(_ wallet: Wallet, in context: Context) throws -> Report {
    let settings = try change.applied(to: context.defaultSettings)
    if context.input.has(.pinFile), !context.input.has(.newPinFile), !newPin.generates {
      throw UsageError("A new wallet has no current PIN. Give the new one with --new-pin-file.")
    }
    try newPhrase.checkOutput(in: context)
    try context.requireAnswer(from: settings.backend)
    try context.input.readCredentials()
    let given = try NewPhrase.given(in: context)
    let pin = try NewPin(newPin, in: context).obtain(kind: settings.pinKind)
    let new = try given ?? NewPhrase.choose(newPhrase, mayPrint: true, in: context)

    let report = Report(
      done:
        "PIN set. Created the wallet '\(wallet.location.name)'. \(new.explanation(isPinGenerated: newPin.generates)) "
        + "Back up its secrets with \(context.wording.command("backup --auto FILE")): the seed phrase opens a backup, "
        + "and does not replace one.", condition: .known(Status(fresh: settings)))
    try context.input.working("Saving…") {
      try new.committing { savePhrase in
        try PinSetting(of: wallet).create(
          pin: pin, phrase: new.phrase, custody: new.custody, settings: settings
        ) {
          try savePhrase()
          try context.printer.reveal(phrase: new.wordsToReveal, in: report)
        }
      }
    }
    return report
  }

  private func change(
    _ wallet: Wallet, from old: Settings, to settings: Settings, in context: Context
  ) throws -> Report {
    if let option = newPhrase.givenOption {
      throw UsageError(
        "The wallet exists, so \(option.name) does not apply. For a forgotten PIN there is "
          + "\(context.wording.command("reset-via-seed")), and for a new phrase \(context.wording.command("rotate"))."
      )
    }
    try newPin.refuseIfDiscarded(in: context)
    try context.requireAnswer(from: settings.backend)
    try context.input.readCredentials()
    let phrase = try LockPhrase(in: context)
    let current = try context.input.currentPin()
    let new = keepsPin ? nil : try NewPin(newPin, in: context)
    // A new PIN that is no good must not cost an attempt.
    let given = try new?.given(kind: settings.pinKind)
    _ = try phrase.recoveryIfGiven()
    let (unlocked, line) = try context.unlocker.check(
      current, title: keepsPin ? "Enter" : "Current",
      for: Subject(lines: [keepsPin ? "Changes the settings" : "Replaces the PIN"]),
      commitFollows: true)
    context.unlocker.mentionFailures(before: unlocked)
    guard unlocked.status.settings == old else { throw WalletError.changedMeanwhile }
    try newPin.refuseIfOnlyWayIn(to: wallet, unlocked, in: context)

    let safer = try newPin.settings(
      inPlaceOf: settings, for: wallet, unlocked, hasPerson: current == nil && given == nil,
      in: context)
    let change = try PinChange(
      of: wallet, unlocked, to: safer ?? settings, phrase: phrase, in: context)
    let pin =
      try safer.map { try NewPin.chosen(for: $0, in: context) } ?? given ?? new?.obtain(
        kind: settings.pinKind)
      ?? Pin(line, kind: settings.pinKind)
    let isKept = keepsPin && safer == nil
    return try change.run(
      to: pin, isSamePin: (try? Pin(line, kind: old.pinKind)) == pin,
      detail: isKept ? "only the settings; the PIN was kept" : "",
      saying: isKept ? "Settings changed." : "PIN changed.")
  }
}
