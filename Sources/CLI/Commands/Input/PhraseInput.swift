import Platform
import SeedPhrase
import Sodium
import Terminal

extension Input {
  /// Every phrase that the input can mean.
  func phrase(from option: SecretFile = .seedFile) throws -> [Phrase] {
    try phraseAndLines(from: option).readings
  }

  /// The one phrase that the input means, and the lines that hold it if there was more in the file.
  func phraseToEnrol() throws -> (phrase: Phrase, lines: ClosedRange<Int>?) {
    let (readings, lines) = try phraseAndLines(from: .seedFile)
    return (try Phrase.only(in: readings), lines)
  }

  private func phraseAndLines(from option: SecretFile) throws -> (
    readings: [Phrase], lines: ClosedRange<Int>?
  ) {
    guard let file = try source(option) else {
      return (try terminal(instead: option.option).askPhrase(language: language), nil)
    }
    let text = try Input.limited("The seed phrase", to: Phrase.textLimit) { limit in
      has(option) ? try file.readToEnd(limit: limit) : try file.readLine(limit: limit)
    }
    guard let text else {
      throw Report(
        because: .inputNeeded, "No seed phrase was given.",
        hint: "Give it as one line, with --seed-file, or at a terminal.")
    }
    do {
      let file = try PhraseFile(text, language: language)
      return (file.readings, file.lines)
    } catch {
      if case .unknownWords(let positions, let language) = error {
        suggestWords(for: text, at: positions, in: language)
      }
      guard case .wordCount(..<12) = error, !has(option) else { throw error }
      throw Report(
        because: .malformedPhrase, error.message,
        hint: "Only one line was read. For a phrase on several, use --seed-file.")
    }
  }

  private func suggestWords(for text: SecretBytes, at positions: [Int], in language: Language) {
    guard surroundings.standardError.isTerminal, positions.count <= 3, let words = TypedWords(text)
    else { return }
    // The positions count the phrase's words alone, so with notes around it they would point elsewhere.
    guard Phrase.wordCounts.contains(words.count) else { return }
    for position in positions where position <= words.count {
      let advice = Vocabulary(language).advice(for: words[position - 1], position: position)
      try? advice.map(surroundings.standardError.write)
    }
  }
}
