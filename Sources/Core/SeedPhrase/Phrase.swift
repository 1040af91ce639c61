import Sodium

/// A BIP-39 phrase whose checksum is right.
package struct Phrase {
  package static let wordCounts: [Int] = [12, 15, 18, 21, 24]
  /// The most text that a phrase is read from.
  package static let textLimit: Int = 64 << 10
  private static let bitsPerWord: Int = 11

  package let language: Language
  /// The entropy, then one byte that starts with the checksum.
  private let bits: SecretBytes

  package init(entropy: SecretBytes, language: Language) {
    self.language = language
    bits = SecretBytes(entropy)
    bits.append(Digest.sha256(entropy)[0] & ~(0xff >> (entropy.count / 4)))
  }

  /// Nil if a word is missing or the checksum is wrong.
  init?(wordCount: Int, language: Language, index: (Int) -> Int?) {
    let packed = SecretBytes(repeatElement(0, count: wordCount * 4 / 3 + 1))
    for position in 0..<wordCount {
      guard let word = index(position) else { return nil }
      for offset in 0..<Phrase.bitsPerWord where word & (0x400 >> offset) != 0 {
        let bit = position * Phrase.bitsPerWord + offset
        packed[bit / 8] |= 0x80 >> (bit % 8)
      }
    }
    self.init(entropy: SecretBytes(packed.dropLast()), language: language)
    guard bits == packed else { return nil }
  }

  package static func random(wordCount: Int, language: Language) -> Phrase {
    Phrase(entropy: .random(count: wordCount * 4 / 3), language: language)
  }

  package var wordCount: Int { (bits.count - 1) * 3 / 4 }

  /// The list's own words, in NFKD, with single spaces. This is what gets hashed.
  package var canonical: SecretBytes {
    let text = SecretBytes()
    for position in 0..<wordCount {
      if position > 0 { text.append(" ") }
      text.append(contentsOf: language.wordlist.words[index(at: position)])
    }
    return text
  }

  /// Positions count from 0.
  package func word(at position: Int) -> SecretBytes {
    SecretBytes(language.wordlist.words[index(at: position)])
  }

  /// Whether what someone typed is this word, by the rules for reading a whole phrase.
  package func hasWord(_ typed: SecretBytes, at position: Int) -> Bool {
    guard let words = TypedWords(typed), words.count == 1 else { return false }
    return language.index(of: words[0]) == index(at: position)
  }

  private func index(at position: Int) -> Int {
    let start = position * Phrase.bitsPerWord
    var index = 0
    for bit in start..<start + Phrase.bitsPerWord {
      let byte = Int(bits[bit / 8])
      let value: Int = byte >> (7 - bit % 8) & 1
      index = index << 1 | value
    }
    return index
  }
}
