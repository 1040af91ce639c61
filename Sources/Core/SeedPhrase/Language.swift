import Sodium

/// The ten languages of BIP-39.
package enum Language: String, CaseIterable, Sendable {
  case english, japanese, korean, spanish
  case chineseSimplified = "chinese-simplified"
  case chineseTraditional = "chinese-traditional"
  case french, italian, czech, portuguese

  var wordlist: Wordlist {
    Language.latinLists[self] ?? Language.otherLists[self, default: Wordlist("")]
  }

  /// The word that folded text spells out or abbreviates. Most phrases are in Latin letters, and so never
  /// wait for the lists of other scripts, which are slow to fold.
  func index(of text: Slice<SecretBytes>) -> Int? {
    (text.allSatisfy(UTF8.isASCII) ? Language.latinLists[self] : wordlist)?.index(of: text)
  }

  private static let latinLists: [Language: Wordlist] = [
    .english: Wordlist(Wordlist.english), .spanish: Wordlist(Wordlist.spanish),
    .french: Wordlist(Wordlist.french), .italian: Wordlist(Wordlist.italian),
    .czech: Wordlist(Wordlist.czech), .portuguese: Wordlist(Wordlist.portuguese),
  ]
  private static let otherLists: [Language: Wordlist] = [
    .japanese: Wordlist(Wordlist.japanese), .korean: Wordlist(Wordlist.korean),
    .chineseSimplified: Wordlist(Wordlist.chineseSimplified),
    .chineseTraditional: Wordlist(Wordlist.chineseTraditional),
  ]
}
