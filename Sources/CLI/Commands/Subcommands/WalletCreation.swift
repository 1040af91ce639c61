import Backend
import CommandLineKit
import Glibc
import Pin
import Platform
import SeedPhrase
import Sodium
import Terminal
import Wallet

/// The first `set-pin`, which also enrols a phrase.
struct WalletCreation {
  let context: Context
  let invocation: Invocation

  func run(for wallet: Wallet) throws -> Report {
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
      "PIN set. Created the wallet '\(wallet.location.name)'. \(origin.explanation(wordCount: phrase.wordCount)) "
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

/// Where a new wallet's phrase came from.
private enum Origin: Equatable {
  /// With the lines that held it, if the file has more than the phrase.
  case file(lines: ClosedRange<Int>?)
  case typed
  /// It has yet to be printed or saved.
  case generated
  case generatedAndWrittenDown

  /// What the phrase is for, which people mistake in both directions.
  func explanation(wordCount: Int) -> String {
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
      return "Its seed phrase is the \(wordCount) words on \(place) of the file. " + ownPhrase
    }
  }
}
