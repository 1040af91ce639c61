import Sodium

/// Things that people take for a seed phrase, or save one as.
package enum NearMiss: Sendable {
  case wordNumbers, seedQR, key, document, runTogether

  static func cause(in text: SecretBytes) -> PhraseError? {
    kind(of: text).map(PhraseError.nearMiss)
  }

  private static func kind(of text: SecretBytes) -> NearMiss? {
    // RTF, PDF, and the ZIP inside which office programs save.
    if ["{\\rtf", "%PDF", "PK\u{3}\u{4}"].contains(where: { text.starts(with: $0.utf8) }) {
      return .document
    }
    guard !text.contains(0) else { return nil }
    let isDigit = { (byte: UInt8) in (0x30...0x39).contains(byte) }
    let isLetter = { (byte: UInt8) in (0x61...0x7a).contains(byte | 0x20) }
    let tokens = text.split { !isDigit($0) && !isLetter($0) }
    let numbers = tokens.filter { $0.allSatisfy(isDigit) }
    // Titles have a few words, but a phrase has twelve.
    guard tokens.count - numbers.count < 9, text.count(where: { $0 >= 0x80 }) < 12 else {
      return nil
    }

    if numbers.contains(where: { $0.count == 48 || $0.count == 96 }) { return .seedQR }
    if numbers.count >= 12, numbers.allSatisfy({ $0.count <= 4 }) { return .wordNumbers }
    guard let long = tokens.first(where: { $0.count >= 32 }) else { return nil }
    return long.contains(where: isDigit) ? .key : .runTogether
  }

  var message: String {
    switch self {
    case .wordNumbers:
      "These are numbers, perhaps the words' places on the BIP-39 list. pinctl needs the words, since "
        + "some backups count from 0 and some from 1."
    case .seedQR:
      "These look like the digits of a SeedQR. pinctl needs the words that they stand for."
    case .key:
      "This looks like a key, an address or raw entropy. pinctl needs the words of a BIP-39 phrase."
    case .document:
      "The seed phrase is in a word processor's document or a PDF. Save it as plain text."
    case .runTogether: "The words of the seed phrase are run together. Put spaces between them."
    }
  }
}
