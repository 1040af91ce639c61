import Sodium

/// Errors carry positions, never words.
package enum PhraseError: Error, Equatable {
  case notText
  case heapOfMarks
  case wordCount(Int)
  /// Positions count from 1. The language is the one that most of the other words are in.
  case unknownWords(positions: [Int], language: Language)
  case checksum
  case ambiguous([Language])
  /// With the line on which each starts.
  case severalPhrases(lines: [Int])
  /// It holds a valid phrase, and other words that may or may not belong to it.
  case unclear
  case nearMiss(NearMiss)

  package var message: String {
    switch self {
    case .notText: return "The seed phrase is not UTF-8 text. Save it as UTF-8, not as UTF-16."
    case .heapOfMarks:
      return "This has more than 200 accents on one letter, so it is no seed phrase."
    case .wordCount(0): return "The seed phrase is empty."
    case .wordCount(let count) where count == 20 || count == 33:
      return
        "This has \(count) words, as a SLIP-39 share does. A BIP-39 phrase has 12, 15, 18, 21 or 24."
    case .wordCount(let count):
      let advice =
        count == 13 || count == 25
        ? "A passphrase (the \"\(count)th word\") is not part of the phrase."
          + (count == 25 ? " Monero's phrases are not BIP-39." : "")
        : "Check for missing or doubled words, and put each note on a line that starts with #."
      return "A seed phrase has 12, 15, 18, 21 or 24 words, and this has \(count). \(advice)"
    case .unknownWords(let positions, let language):
      let list = positions.map { String($0) }.joined(separator: ", ")
      let subject = positions.count == 1 ? "Word \(list) is" : "Words \(list) are"
      return "\(subject) not on the BIP-39 list (\(language.rawValue))."
    case .checksum:
      return "The words are valid but the checksum is wrong: check each word and their order. "
        + "Electrum and SLIP-39 phrases are not BIP-39."
    case .severalPhrases(let lines):
      return
        "There are two different seed phrases, from lines \(lines.map { "\($0)" }.joined(separator: " and ")). Leave only one."
    case .unclear:
      return
        "Some of the words are a valid seed phrase, and it is not clear whether the others belong to it. "
        + "If they do, check for missing or mistyped words. If not, put # before their lines."
    case .nearMiss(let kind): return kind.message
    case .ambiguous(let languages):
      return "The phrase fits \(languages.map(\.rawValue).joined(separator: " and "))."
    }
  }
}

extension Phrase {
  /// Every phrase that the text can mean: one, unless it fits several languages.
  package static func readings(of typed: SecretBytes, language: Language? = nil) throws(PhraseError)
    -> [Phrase]
  {
    guard !typed.hasHeapOfMarks else { throw .heapOfMarks }
    guard let words = TypedWords(typed) else { throw .notText }
    guard wordCounts.contains(words.count) else { throw .wordCount(words.count) }
    var readings: [Phrase] = []
    var closest: (unknown: [Int], language: Language)?
    for language in language.map({ [$0] }) ?? Language.allCases {
      let index = { (position: Int) in language.index(of: words[position]) }
      let unknown = words.indices.filter { index($0) == nil }
      if unknown.count < closest?.unknown.count ?? .max { closest = (unknown, language) }
      // The two Chinese lists share characters, at the same places.
      if let phrase = Phrase(wordCount: words.count, language: language, index: index),
        !readings.contains(where: { $0.canonical == phrase.canonical })
      {
        readings.append(phrase)
      }
    }
    if !readings.isEmpty { return readings }
    guard let closest, !closest.unknown.isEmpty else { throw .checksum }
    throw .unknownWords(positions: closest.unknown.map { $0 + 1 }, language: closest.language)
  }

  /// The one phrase that the text means. Enrolling must not guess.
  package static func only(in readings: [Phrase]) throws(PhraseError) -> Phrase {
    guard readings.count == 1 else { throw .ambiguous(readings.map(\.language)) }
    return readings[0]
  }
}
