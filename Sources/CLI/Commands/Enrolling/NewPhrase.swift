import CommandLineKit
import Glibc
import Platform
import SeedPhrase
import Sodium
import Terminal
import Wallet

extension Option {
  static let words: Option = Option(
    "--words", value: "N", "Length of a generated phrase. Default: 12.",
    .choices(Phrase.wordCounts.map { String($0) }))
  static let seedOutput: Option = Option(
    "--seed-output", value: "PATH", "Write a generated phrase to this new file.", .file)
}

extension [Option] {
  static let newPhrase: [Option] = [.seedFile, .words, .language, .seedOutput]
}

extension Invocation {
  func checkNewPhraseOptions() throws(UsageError) {
    try allowOnlyOne(of: .seedFile, .words)
    try allowOnlyOne(of: .seedFile, .seedOutput)
  }

  fileprivate var seedOutputPath: String? { value(.seedOutput).flatMap { $0 == "-" ? nil : $0 } }
}

/// A phrase to enrol: the user's own, or a generated one.
struct NewPhrase {
  private static let outputName: String = "the --seed-output file"

  let phrase: Phrase
  private let origin: Origin
  private let context: Context

  /// Finding out later would spend an invite, or an attempt.
  static func checkOutput(in context: Context) throws {
    guard let path = context.invocation.seedOutputPath else { return }
    guard Path.information(path) == nil else {
      throw Report(
        .badInput, "The --seed-output file exists.",
        hint: "Name a new file: that one may hold another phrase.")
    }
    _ = try Destination(path, name: outputName, in: context.surroundings)
  }

  /// Whether a generated phrase would be printed to /dev/null.
  static func wouldBeDiscarded(in context: Context) -> Bool {
    !context.invocation.has(.seedFile) && context.invocation.seedOutputPath == nil
      && context.surroundings.standardOutput.discardsWrites
  }

  /// Nil without `--seed-file`.
  static func given(in context: Context) throws -> NewPhrase? {
    guard context.invocation.has(.seedFile) else { return nil }
    let (phrase, lines) = try context.input.phraseToEnrol()
    return NewPhrase(phrase: phrase, origin: .file(lines: lines), context: context)
  }

  /// Generates one, unless someone at a terminal would rather type their own.
  static func choose(in context: Context) throws -> NewPhrase {
    let invocation = context.invocation
    let count = invocation.value(.words).flatMap { Int($0) } ?? 12
    let phrase = Phrase.random(wordCount: count, language: invocation.language ?? .english)
    let unseen = NewPhrase(phrase: phrase, origin: .generated, context: context)
    guard context.surroundings.standardInput.isTerminal, !invocation.has(.seedOutput),
      let terminal = context.input.terminalIfAny()
    else { return unseen }

    let isShown = context.surroundings.standardOutput.isTerminal
    if !isShown {
      terminal.say(
        "Standard output is redirected. A generated phrase goes there, and is not shown.")
    }
    if !invocation.has(.words), try terminal.wantsOwnPhrase() {
      let typed = try Phrase.only(in: try terminal.askPhrase(language: invocation.language))
      return NewPhrase(phrase: typed, origin: .typed, context: context)
    }
    guard isShown, !context.printer.wantsJSON else {
      return unseen
    }
    try terminal.backUp(phrase)
    return NewPhrase(phrase: phrase, origin: .generatedAndWrittenDown, context: context)
  }

  var explanation: String {
    guard origin == .generated, NewPhrase.wouldBeDiscarded(in: context) else {
      return origin.explanation(wordCount: phrase.wordCount)
    }
    guard !context.invocation.has(.generatePin) else {
      return "Standard output discarded its seed phrase and its PIN, so nobody can open it."
    }
    return
      "Standard output discarded its seed phrase. \(context.wording.command("rotate")) makes another."
  }

  /// Whether the user has shown that they have it.
  var isChecked: Bool { origin != .generated }

  /// The words, if standard output is the user's only way to learn them.
  var wordsToReveal: SecretBytes? {
    origin == .generated && context.invocation.seedOutputPath == nil ? phrase.canonical : nil
  }

  /// Runs a commit, which calls `save` when nothing else is left to do. That writes `--seed-output`.
  func committing<Result>(_ commit: (_ save: () throws -> Void) throws -> Result) throws -> Result {
    guard let path = context.invocation.seedOutputPath else { return try commit {} }
    var hasMadeFile = false
    do {
      return try commit {
        let file = try Descriptor.create(path, name: NewPhrase.outputName, privacy: .wherePossible)
        hasMadeFile = true
        context.printer.noteSecretOutput(.init(hasPhrase: true, hasPin: false, sentTo: file))
        try file.writeDurably(line: phrase.canonical)
        try Folder(containing: path).synchronize()
      }
    } catch {
      // It is the phrase of no wallet, and would stand in the way of the next try.
      if hasMadeFile, !error.leavesCommitInForce, unlink(path) != 0 {
        context.messages.warn(
          .unfinished(step: "cleaning up", SystemError("remove", NewPhrase.outputName)))
      }
      throw error
    }
  }
}

/// Where a phrase came from.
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
