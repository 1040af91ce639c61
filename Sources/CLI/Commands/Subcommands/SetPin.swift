import Backend
import CommandLineKit
import Glibc
import Pin
import Platform
import SeedPhrase
import Sodium
import Wallet

extension Option {
  fileprivate static let ifMissing: Option = Option(
    "--if-missing", "Leave an existing wallet alone.")
  fileprivate static let keepPin: Option = Option("--keep-pin", "Change only the settings.")
  fileprivate static let words: Option = Option(
    "--words", value: "N", "Length of a generated phrase. Default: 12.",
    .choices(Phrase.wordCounts.map { String($0) }))
  fileprivate static let seedOutput: Option = Option(
    "--seed-output", value: "PATH", "Write a generated phrase to this new file.", .file)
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
      + [Option.ifMissing, .seedFile, .words, .language, .seedOutput].under(
        "A new wallet and its phrase")
      + .settings + .unlocking + [.json],
    example: "pinctl set-pin --policy backoff",
    run: { try SetPin(context: $0, invocation: $0.invocation).run() })
}

/// Where a new wallet's phrase came from.
private enum Origin: Equatable {
  /// With the lines that held it, if the file has more than the phrase.
  case file(lines: ClosedRange<Int>?)
  case typed
  /// It has yet to be printed or saved.
  case generated
  case generatedAndWrittenDown

  /// What the phrase is for, which people mistake in both directions.
  var explanation: String {
    let ownPhrase =
      "pinctl keeps no copy of the phrase. If it is a real wallet's, each PIN reset means typing it on "
      + "this machine."
    switch self {
    case .generated, .generatedAndWrittenDown:
      return "Its seed phrase resets a forgotten PIN, and holds no coins."
    case .typed, .file(nil): return ownPhrase
    case .file(let lines?):
      let place =
        lines.count == 1
        ? "line \(lines.lowerBound)" : "lines \(lines.lowerBound) to \(lines.upperBound)"
      return "Its seed phrase is \(place) of the file. " + ownPhrase
    }
  }
}

private struct SetPin {
  let context: Context
  let invocation: Invocation

  func run() throws -> Report {
    context.input.usesStandardInput = true
    _ = try invocation.settingsButBackend(over: Settings())
    try invocation.allowOnlyOne(of: .seedFile, .words)
    try invocation.allowOnlyOne(of: .seedFile, .seedOutput)
    for option in [Option].newPin + [.ifMissing] {
      try invocation.allowOnlyOne(of: .keepPin, option)
    }
    let wallet = try invocation.has(.keepPin) ? context.existingWallet() : context.wallet()
    if try !wallet.exists() {
      do {
        return try create(wallet)
      } catch WalletError.changedMeanwhile where invocation.has(.ifMissing) {}
    }
    let settings = try wallet.settings()
    if invocation.has(.ifMissing) { return Report(.ok, "The wallet exists already.") }
    return try change(wallet, from: settings)
  }

  private func change(_ wallet: Wallet, from old: Settings) throws -> Report {
    let settings = try invocation.settings(over: old)
    if let option = [Option.seedFile, .seedOutput, .words].first(where: invocation.has) {
      throw UsageError(
        "The wallet exists and its phrase is fixed, so \(option.name) does not apply. "
          + "For a forgotten PIN there is \(context.command("reset-via-seed")).")
    }
    try context.input.readCredentials()
    let current = try context.input.pinLine(.pinFile)
    let new = invocation.has(.keepPin) ? nil : try NewPin(context)
    // A new PIN that is no good must not cost an attempt.
    let given = try new?.given(kind: settings.pinKind)
    let (unlocked, line) = try context.checkKeepingLine(
      current, title: new == nil ? "Enter" : "Current")
    context.mentionFailures(before: unlocked)
    guard unlocked.status.settings == old else { throw WalletError.changedMeanwhile }
    let pin = try given ?? new?.obtain(kind: settings.pinKind) ?? Pin(line, kind: settings.pinKind)
    let message = new == nil ? "Settings changed." : "PIN changed."
    try context.input.working("Saving…") {
      try wallet.change(unlocked, to: pin, settings: settings) {
        try context.reveal(pin: pin, settings: settings, message: message)
      }
    }
    let advice =
      "The old kind of TPM index let code that runs as you test PINs offline. If you kept the same PIN, choose a new one."
    return Report(
      .ok, message, hint: unlocked.status.isOutdated ? advice : "",
      condition: .known(Status(fresh: settings)))
  }

  private func create(_ wallet: Wallet) throws -> Report {
    let settings = try invocation.settings(over: Settings())
    if invocation.has(.pinFile), !invocation.has(.newPinFile), !invocation.has(.generatePin) {
      throw UsageError("A new wallet has no current PIN. Give the new one with --new-pin-file.")
    }
    let output = invocation.value(.seedOutput).flatMap { $0 == "-" ? nil : $0 }
    if let output, Path.information(output) != nil {
      throw Report(
        .badInput, "The --seed-output file exists.",
        hint: "Name a new file: that one may hold another phrase.")
    }
    // Finding out later would spend an invite.
    if let output {
      _ = try Destination(output, name: "the --seed-output file", in: context.surroundings)
    }
    try context.input.readCredentials()
    let enrolled = invocation.has(.seedFile) ? try context.input.phraseToEnrol() : nil
    let pin = try NewPin(context).obtain(kind: settings.pinKind)
    let (phrase, origin) =
      try enrolled.map { ($0.phrase, Origin.file(lines: $0.lines)) } ?? choosePhrase()

    let message =
      "PIN set. Created the wallet '\(wallet.location.name)'. \(origin.explanation) "
      + "Back up \(wallet.location.data.path): the seed phrase opens a backup, and does not replace one."
    var hasMadeOutput = false
    do {
      try context.input.working("Saving…") {
        try wallet.create(pin: pin, phrase: phrase, settings: settings) {
          if let output {
            let file = try Descriptor.create(output, name: "the --seed-output file")
            hasMadeOutput = true
            try file.writeDurably(line: phrase.canonical)
            try Folder(containing: output).synchronize()
          }
          let unseen = origin == .generated && output == nil ? phrase.canonical : nil
          try context.reveal(phrase: unseen, pin: pin, settings: settings, message: message)
        }
      }
    } catch {
      if case WalletError.commitUncertain = error { throw error }
      // It is the phrase of no wallet, and would stand in the way of the next try.
      if hasMadeOutput, let output, unlink(output) != 0 {
        context.warn(
          .unfinished(step: "cleaning up", SystemError("remove", "the --seed-output file")))
      }
      throw error
    }
    let hasTPM = settings.backend.kind == .file && Path.isWritable(BackendSettings.tpmDevice)
    return Report(
      .ok, message,
      hint: hasTPM
        ? "This machine has a TPM: \(context.command("set-pin --backend tpm")) gives a count that no restore can rewind."
        : "",
      condition: .known(Status(fresh: settings)))
  }

  private func choosePhrase() throws -> (Phrase, Origin) {
    let count = invocation.value(.words).flatMap { Int($0) } ?? 12
    let generated = Phrase.random(wordCount: count, language: invocation.language ?? .english)
    guard context.surroundings.standardInput.isTerminal, !invocation.has(.seedOutput),
      let terminal = context.input.terminalIfAny()
    else { return (generated, .generated) }

    if !invocation.has(.words), try terminal.wantsOwnPhrase() {
      return (try Phrase.only(in: try terminal.askPhrase(language: invocation.language)), .typed)
    }
    guard context.surroundings.standardOutput.isTerminal, !context.wantsJSON else {
      return (generated, .generated)
    }
    try terminal.backUp(generated)
    return (generated, .generatedAndWrittenDown)
  }
}
