import SecretText
import Sodium

/// One language's 2,048 words. Look-ups take text that is already `folded`.
struct Wordlist: Sendable {
  /// Every list is built so that four letters identify a word, and steel backups keep no more.
  private static let shortestAbbreviation: Int = 4

  /// As the standard spells them, in NFKD.
  let words: [ArraySlice<UInt8>]
  private let foldedWords: [ArraySlice<UInt8>]
  private let indicesByFoldedWord: [Int]

  init(_ text: StaticString) {
    let bytes = text.withUTF8Buffer { Array($0) }
    let folded = Array(SecretBytes(bytes).folded() ?? SecretBytes()).split { $0 <= 0x20 }
    words = bytes.split { $0 <= 0x20 }
    foldedWords = folded
    indicesByFoldedWord = folded.indices.sorted { folded[$0].lexicographicallyPrecedes(folded[$1]) }
  }

  /// The word that the text spells out or abbreviates. A whole word is never an abbreviation.
  func index(of text: Slice<SecretBytes>) -> Int? {
    guard let index = indices(startingWith: text).first else { return nil }
    let letters = text.count { !UTF8.isContinuation($0) }
    let isWhole = foldedWords[index].count == text.count
    return isWhole || letters >= Wordlist.shortestAbbreviation ? index : nil
  }

  /// In order, so a whole word comes before its longer relatives.
  func indices(startingWith text: Slice<SecretBytes>) -> ArraySlice<Int> {
    var rest = indicesByFoldedWord[...]
    while !rest.isEmpty {
      let middle = rest.startIndex + rest.count / 2
      let isBefore = foldedWords[rest[middle]].lexicographicallyPrecedes(text)
      rest = isBefore ? rest[(middle + 1)...] : rest[..<middle]
    }
    return indicesByFoldedWord[rest.startIndex...].prefix { foldedWords[$0].starts(with: text) }
  }

  /// Words that are one slip away: a letter added, left out, changed or swapped with the next.
  func indices(near text: Slice<SecretBytes>) -> some Sequence<Int> {
    foldedWords.indices.lazy.filter { index in
      var (word, text) = (foldedWords[index], text)
      while let byte = word.first, byte == text.first {
        (word, text) = (word.dropFirst(), text.dropFirst())
      }
      while let byte = word.last, byte == text.last {
        (word, text) = (word.dropLast(), text.dropLast())
      }
      return max(word.count, text.count) <= 1
        || (word.count == 2 && word.reversed().elementsEqual(text))
    }
  }
}
