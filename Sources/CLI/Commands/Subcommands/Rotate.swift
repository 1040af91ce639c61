import CommandLineKit
import JSONOutput
import Pin
import PlainText
import Platform
import Sodium
import Terminal
import Wallet
import WalletFormats

extension Option {
  fileprivate static let dropLocked: Option = Option(
    "--drop-locked", "Discard the locked secrets and their signers, if the phrase is lost.")
}

extension Subcommand {
  static let rotate: Subcommand = Subcommand(
    "rotate", "Change the PIN, the seed phrase and every key, and keep the secrets.",
    details: """
      For a phrase that has leaked or is lost, or files that someone may have copied. It enrols the \
      phrase in --seed-file, or else generates one for the terminal or --seed-output. A pipe on standard \
      input holds the current PIN and then the new, a line each. Old backups still hold the old secrets.
      """,
    options: [Option].newPin.under("The new PIN") + [Option].newPhrase.under("The new phrase")
      + [Option.oldSeedFile, .dropLocked].under("Locked secrets") + .settings + .unlocking + [
        .json
      ],
    example: "pinctl rotate", run: RotateCommand.init)
}

private struct RotateCommand: Runnable {
  let change: SettingsChange
  let pinOptions: NewPinOptions
  let phraseOptions: NewPhraseOptions
  let dropsLocked: Bool

  init(_ line: Invocation) throws {
    (change, pinOptions, phraseOptions) = (
      try SettingsChange(line), try NewPinOptions(line), try NewPhraseOptions(line)
    )
    try line.allowOnlyOne(of: .oldSeedFile, .dropLocked)
    dropsLocked = line.has(.dropLocked)
  }

  func run(in context: Context) throws -> Report {
    context.input.usesStandardInput = true
    let old = try context.wallets.existing().settings()
    let settings = try change.applied(to: old)
    return try followingServer(from: old.backend, to: settings.backend, in: context) {
      try rotate($0, from: old, to: settings, in: context)
    }
  }

  private func rotate(
    _ wallet: Wallet, from old: Settings, to asked: Settings, in context: Context
  ) throws -> Report {
    // Input that is no good must not cost an attempt.
    try phraseOptions.checkOutput(in: context)
    try phraseOptions.requireWayToOwner(in: context)
    try pinOptions.refuseIfDiscarded(in: context)
    try context.requireAnswer(from: asked.backend)
    try context.input.readCredentials()
    let givenPhrase = try NewPhrase.given(in: context)
    let oldPhrase = try LockPhrase(
      from: .oldSeedFile,
      hint:
        "Give it with --old-seed-file. If it is lost, --drop-locked discards the locked secrets.",
      in: context)
    let current = try context.input.currentPin()
    let newPin = try NewPin(pinOptions, in: context)
    let givenPin = try newPin.given(kind: asked.pinKind)

    let (unlocked, line) = try context.unlocker.check(
      current, title: "Current",
      for: Subject(lines: ["Replaces the PIN, the phrase and every key"]), commitFollows: true)
    context.unlocker.mentionFailures(before: unlocked)
    guard unlocked.status.settings == old else { throw WalletError.changedMeanwhile }
    // The rotation would say so too, but only after a new phrase was written down.
    let locked = try Secrets(of: wallet, unlocked).checkAll().lockedNames
    let lockedSecrets: LockedSecrets =
      dropsLocked
      ? .drop : .keep(locked.isEmpty ? nil : try oldPhrase.recovery(for: locked))
    if case .drop = lockedSecrets, current == nil { try confirmDropping(locked, in: context) }
    let safer = try pinOptions.settings(
      inPlaceOf: asked, for: wallet, unlocked, hasPerson: current == nil && givenPin == nil,
      in: context)
    let settings = safer ?? asked
    let pin =
      try safer.map { try NewPin.chosen(for: $0, in: context) } ?? givenPin
      ?? newPin.obtain(kind: settings.pinKind)
    let new = try givenPhrase ?? NewPhrase.choose(phraseOptions, mayPrint: false, in: context)

    let makeReport = { (result: RotationResult) in
      rotationReport(on: result, phrase: new, settings: settings, in: context)
    }
    let result = try context.input.working("Saving…") {
      try new.committing { savePhrase in
        try Rotation(of: wallet).run(
          unlocked, to: pin, phrase: new.phrase, isPhraseChecked: new.custody == .shown,
          settings: settings,
          lockedSecrets: lockedSecrets
        ) { result in
          try savePhrase()
          try context.printer.reveal(in: makeReport(result))
        }
      }
    }
    for path in result.oldFiles { context.messages.warn(.stillUnderOldKey(path: path)) }
    if (try? Pin(line, kind: old.pinKind)) == pin { context.messages.warn(.samePinAfterRotation) }

    var report = makeReport(result)
    // Standard output holds either what must stay secret or what must be published, never both.
    if !pinOptions.generates {
      report.output = Minisign.publicKeyFile(result.publicKey)
      report.hasMessageBesideOutput = true
    }
    return report
  }
}

/// For someone who has typed the PIN, and may not know what is locked.
private func confirmDropping(_ names: [String], in context: Context) throws {
  guard !names.isEmpty, let terminal = context.input.terminalIfAny() else { return }
  terminal.say("This discards for good: " + names.joined(separator: ", "))
  guard try terminal.askForYes("Type yes to go on: ") else {
    throw Report(
      because: .cancelled, "Not rotated: that takes the whole word yes.",
      hint: "Nothing was changed.")
  }
}

private func rotationReport(
  on result: RotationResult, phrase: NewPhrase, settings: Settings, in context: Context
) -> Report {
  let dropped = result.droppedNames.map { " The locked secret '\($0)' was discarded." }.joined()
  return Report(
    message:
      "Rotated: the wallet has new keys, and its PIN is set. \(counted(result.secretCount, "secret")) kept.\(dropped) "
      + "\(phrase.explanation(isPinGenerated: false)) The new public key is \(result.publicKey.base64).",
    hint:
      "Old backups and copies still hold the secrets as they are now. So change those passwords, "
      + "check a new backup, and give the new public key to whatever checks your approvals.",
    condition: .known(Status(fresh: settings)),
    isInForce: true,
    fields: [
      "public_key": .text(result.publicKey.base64), "secrets_kept": .number(result.secretCount),
      "old_files": .list(result.oldFiles.map(JSON.text)),
      "secrets_dropped": .list(result.droppedNames.map(JSON.text)),
    ])
}
