/// Finds the letters that make a word pose as another, such as a Cyrillic а at the start of "alice".
enum LookAlikes {
  private enum Alphabet {
    case latin, greek, cyrillic, armenian, cherokee
  }

  /// The letters of the other alphabets that pass for Latin ones. All of Cherokee counts.
  private static let imitators: Set<Unicode.Scalar> = Set(
    ("аеіјѕорсухԁһӏԛԝѵүкгьп" + "АВЕЅІЈКМНОРСТУХԚԜӀҮ" + "αιονρυγκτχϲϳ" + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹ"
      + "օսոհցզՕՍՏԼ")
      .unicodeScalars)

  /// A longer run of letters is judged in pieces of this size.
  private static let longestWord: Int = 1000

  /// Whether each scalar is one. A text in one alphabet has none, nor does one that changes alphabet
  /// between words.
  static func marks(in scalars: [Unicode.Scalar]) -> [Bool] {
    var marks = [Bool](repeating: false, count: scalars.count)
    guard !scalars.allSatisfy(\.isASCII) else { return marks }
    var word: [Letter] = []
    func endWord() {
      for letter in intruders(in: word) { marks[letter.position] = true }
      word.removeAll(keepingCapacity: true)
    }
    var isEscaped = false
    for (position, scalar) in scalars.enumerated() {
      // The n of a JSON "\n" belongs to no word.
      defer { isEscaped = scalar == "\\" }
      if let alphabet = alphabet(of: scalar), !(isEscaped && scalar.isASCII) {
        if word.count == longestWord { endWord() }
        word.append(Letter(position: position, scalar: scalar, alphabet: alphabet))
      } else if !joinsLetters(scalar) {
        endWord()
      }
    }
    endWord()
    return marks
  }

  private struct Letter {
    let position: Int
    let scalar: Unicode.Scalar
    let alphabet: Alphabet

    var imitatesLatin: Bool { alphabet == .cherokee || imitators.contains(scalar) }
  }

  private static func intruders(in word: [Letter]) -> [Letter] {
    guard let first = word.first, word.contains(where: { $0.alphabet != first.alphabet }) else {
      return []
    }
    let foreign = word.filter { $0.alphabet != .latin }
    let imitations = foreign.filter(\.imitatesLatin)
    // It reads as a Latin word, whole or for the most part. So "µs" and "kΩ" pass.
    if imitations.count == foreign.count || 2 * foreign.count <= word.count { return imitations }
    // It reads as a word of the alphabet whose own letters it has.
    let home = foreign.first { !$0.imitatesLatin }?.alphabet
    return word.filter { $0.alphabet != home && ($0.alphabet == .latin || $0.imitatesLatin) }
  }

  /// Digits, accents and invisible characters do not end a word.
  private static func joinsLetters(_ scalar: Unicode.Scalar) -> Bool {
    guard !scalar.isASCII else { return ("0"..."9").contains(scalar) }
    return scalar.properties.isGraphemeExtend || scalar.properties.isDefaultIgnorableCodePoint
  }

  /// By Unicode's blocks.
  private static func alphabet(of scalar: Unicode.Scalar) -> Alphabet? {
    let alphabet: Alphabet
    switch scalar.value {
    case 0x41...0x5a, 0x61...0x7a: return .latin
    case 0xc0...0x2af, 0x1e00...0x1eff: alphabet = .latin
    case 0x370...0x3ff, 0x1f00...0x1fff: alphabet = .greek
    case 0x400...0x52f: alphabet = .cyrillic
    case 0x530...0x58f: alphabet = .armenian
    case 0x13a0...0x13ff, 0xab70...0xabbf: alphabet = .cherokee
    default: return nil
    }
    return scalar.properties.isAlphabetic ? alphabet : nil
  }
}
