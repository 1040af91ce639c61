/// The ten languages of BIP-39.
package enum Language: String, CaseIterable, Sendable {
  case english, japanese, korean, spanish
  case chineseSimplified = "chinese-simplified"
  case chineseTraditional = "chinese-traditional"
  case french, italian, czech, portuguese

  var wordlist: Wordlist { Language.wordlists[self, default: Wordlist("")] }

  private static let wordlists: [Language: Wordlist] = [
    .english: Wordlist(Wordlist.english), .japanese: Wordlist(Wordlist.japanese),
    .korean: Wordlist(Wordlist.korean), .spanish: Wordlist(Wordlist.spanish),
    .chineseSimplified: Wordlist(Wordlist.chineseSimplified),
    .chineseTraditional: Wordlist(Wordlist.chineseTraditional),
    .french: Wordlist(Wordlist.french), .italian: Wordlist(Wordlist.italian),
    .czech: Wordlist(Wordlist.czech), .portuguese: Wordlist(Wordlist.portuguese),
  ]
}
