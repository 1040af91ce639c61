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

/// Where a new phrase comes from, and where a generated one goes.
struct NewPhraseOptions {
  fileprivate static let outputName: String = "the --seed-output file"

  /// The first that was given of those which only a generated phrase takes.
  let givenOption: Option?
  fileprivate let wordCount: Int?
  /// With `-`, standard output is asked for.
  fileprivate let output: String?

  init(_ line: Invocation) throws(UsageError) {
    try line.allowOnlyOne(of: .seedFile, .words)
    try line.allowOnlyOne(of: .seedFile, .seedOutput)
    givenOption = [Option.seedOutput, .words].first(where: line.has)
    (wordCount, output) = (line.value(.words).flatMap { Int($0) }, line.value(.seedOutput))
  }

  fileprivate var outputPath: String? { output == "-" ? nil : output }

  /// Finding out later would spend an invite, or an attempt.
  func checkOutput(in context: Context) throws {
    guard let path = outputPath else { return }
    guard Path.information(path) == nil else {
      throw Report(
        because: .exists, "The --seed-output file exists.",
        hint: "Name a new file: that one may hold another phrase.")
    }
    _ = try Destination(path, name: NewPhraseOptions.outputName, in: context.surroundings)
  }

  /// For `rotate`, whose phrase is the way back to secrets that exist. Finding out later would spend an attempt.
  func requireWayToOwner(in context: Context) throws {
    guard !context.input.has(.seedFile), outputPath == nil,
      output != nil || !context.input.hasTerminal
    else { return }
    throw Report(
      .usage,
      "The new seed phrase never goes to standard output, where it could be lost or published. Nothing was changed.",
      hint:
        "Run it at a terminal, save the phrase with --seed-output PATH, or give your own with --seed-file."
    )
  }

}

/// A phrase to enrol: the user's own, or a generated one.
struct NewPhrase {
  let phrase: Phrase
  private let origin: Origin
  private let context: Context
  /// Where a generated one is saved.
  private var outputPath: String?

  /// Nil without `--seed-file`.
  static func given(in context: Context) throws -> NewPhrase? {
    guard context.input.has(.seedFile) else { return nil }
    let (phrase, lines) = try context.input.phraseToEnrol()
    return NewPhrase(phrase: phrase, origin: .file(lines: lines), context: context)
  }

  /// Generates one, unless someone at a terminal would rather type their own. With `mayPrint`, it goes to
  /// standard output where that is no terminal.
  static func choose(_ options: NewPhraseOptions, mayPrint: Bool, in context: Context) throws
    -> NewPhrase
  {
    let (streams, language) = (context.surroundings, context.input.language)
    let phrase = Phrase.random(wordCount: options.wordCount ?? 12, language: language ?? .english)
    let unseen = NewPhrase(
      phrase: phrase, origin: .generated, context: context, outputPath: options.outputPath)
    guard options.output == nil,
      !mayPrint || streams.standardInput.isTerminal || context.printer.terminalForSecrets != nil,
      let terminal = mayPrint
        ? context.input.terminalIfAny() : try context.input.terminal(instead: .seedOutput)
    else { return unseen }

    if mayPrint, !streams.standardOutput.isTerminal {
      terminal.say(
        "Standard output is redirected. A generated phrase goes there, and is not shown.")
    }
    if options.wordCount == nil, try terminal.wantsOwnPhrase() {
      let typed = try Phrase.only(in: try terminal.askPhrase(language: language))
      return NewPhrase(phrase: typed, origin: .typed, context: context)
    }
    if mayPrint, !streams.standardOutput.isTerminal || context.printer.wantsJSON { return unseen }
    try terminal.backUp(phrase)
    return NewPhrase(phrase: phrase, origin: .generatedAndWrittenDown, context: context)
  }

  func explanation(isPinGenerated: Bool) -> String {
    let general = origin.explanation(wordCount: phrase.wordCount)
    guard custody == .mayBeLost else { return general }
    guard context.surroundings.standardOutput.discardsWrites else {
      return general + " The wallet takes no secret until you have typed it back."
    }
    guard !isPinGenerated else {
      return "Standard output discarded its seed phrase and its PIN, so nobody can open it."
    }
    return "Standard output discarded its seed phrase, so it takes no secret until "
      + "\(context.wording.command("rotate")) has made another."
  }

  var custody: PhraseCustody {
    guard origin == .generated else { return .shown }
    let isPrinted = outputPath == nil
    return isPrinted && context.surroundings.standardOutput.fileSize == nil ? .mayBeLost : .inAFile
  }

  /// The words, if standard output is the user's only way to learn them.
  var wordsToReveal: SecretBytes? {
    origin == .generated && outputPath == nil ? phrase.canonical : nil
  }

  /// Runs a commit, which calls `save` when nothing else is left to do. That writes `--seed-output`.
  func committing<Result>(_ commit: (_ save: () throws -> Void) throws -> Result) throws -> Result {
    guard let path = outputPath else { return try commit {} }
    var hasMadeFile = false
    do {
      return try commit {
        let file = try Descriptor.create(
          path, name: NewPhraseOptions.outputName, privacy: .wherePossible)
        hasMadeFile = true
        context.printer.noteSecretOutput(.init(hasPhrase: true, hasPin: false, sentTo: file))
        try file.writeDurably(line: phrase.canonical)
        try Folder(containing: path).synchronize()
      }
    } catch {
      // It is the phrase of no wallet, and would stand in the way of the next try.
      if hasMadeFile, !error.leavesCommitInForce, unlink(path) != 0 {
        context.messages.warn(
          .unfinished(step: "cleaning up", SystemError("remove", NewPhraseOptions.outputName)))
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
