import SecretText
import Sodium

/// The languages that a phrase may still be in, for help with one word at a time.
package struct Vocabulary {
  private static let mostSuggestions: Int = 5
  private let languages: [Language]

  package init(_ language: Language?) { languages = language.map { [$0] } ?? Language.allCases }

  private init(languages: [Language]) { self.languages = languages }

  /// The languages that have this word too, or nil if none has.
  package func narrowed(by word: Slice<SecretBytes>) -> Vocabulary? {
    let fitting = languages.filter { $0.index(of: word) != nil }
    return fitting.isEmpty ? nil : Vocabulary(languages: fitting)
  }

  package func completions(of start: Slice<SecretBytes>) -> [SecretBytes] {
    suggestions { $0.indices(startingWith: start) }
  }

  /// What a word that is on no list may have been meant to be.
  package func nearMatches(to word: Slice<SecretBytes>) -> [SecretBytes] {
    let near = suggestions { $0.indices(near: word) }
    return near.isEmpty ? completions(of: word.prefix(3)) : near
  }

  /// The near matches as a line. It is for a terminal only: in a log it would give the word away.
  package func advice(for word: Slice<SecretBytes>, position: Int) -> SecretBytes? {
    let (matches, line) = (nearMatches(to: word), SecretBytes("Word \(position) could be:".utf8))
    for match in matches {
      line.append(" ")
      line.append(contentsOf: match)
    }
    line.append("\n")
    return matches.isEmpty ? nil : line
  }

  private func suggestions(_ find: (Wordlist) -> some Sequence<Int>) -> [SecretBytes] {
    var found: [SecretBytes] = []
    for wordlist in languages.map(\.wordlist) {
      for index in find(wordlist) where found.count < Vocabulary.mostSuggestions {
        guard let word = SecretBytes(wordlist.words[index]).normalized() else { continue }
        if !found.contains(word) { found.append(word) }
      }
    }
    return found
  }
}
