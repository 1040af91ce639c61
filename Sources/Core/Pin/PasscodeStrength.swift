import CSodium
import CZxcvbn
import Glibc
import SecretText
import Sodium

/// How long a guesser with lists of common passwords and their variations would need, by zxcvbn.
enum PasscodeStrength {
  /// About 16 million guesses. Any more, and ten random letters would be refused too often.
  static let leastBits: Double = 24

  /// Common where pinctl is used, and not on zxcvbn's English lists.
  private static let ownWords: [String] = [
    "contrasena", "passwort", "motdepasse", "senha", "parola", "wachtwoord", "haslo", "gfhjkm",
    "pinctl", "wallet", "bitcoin", "ethereum", "electrum", "crypto", "satoshi", "nakamoto",
  ]
  /// Russian letters, and the keys that they share.
  private static let keys: [Unicode.Scalar: UInt8] = Dictionary(
    uniqueKeysWithValues: zip(
      "йцукенгшщзхъфывапролджэячсмитьбю".unicodeScalars, "qwertyuiop[]asdfghjkl;'zxcvbnm,.".utf8))

  /// zxcvbn scores bytes, and knows no word outside ASCII, so it would give each such character 13 bits or
  /// more. They count here as they would in a common word, and less if they form a pattern.
  static func bits(of text: SecretBytes) -> Double {
    guard text.contains(where: { $0 >= 0x80 }) else { return zxcvbn(text) }
    let (ascii, standIn) = (SecretBytes(), SecretBytes())
    var tenthsOfBits = 0
    shortestUnit(of: text.folded() ?? text).forEachScalar { scalar, _ in
      guard !scalar.isASCII else {
        ascii.append(scalar: scalar)
        return standIn.append(scalar: scalar)
      }
      let isSyllable = (0xac00...0xd7a3).contains(scalar.value)
      let isWord = scalar.properties.isIdeographic || scalar.properties.isEmojiPresentation
      tenthsOfBits += isWord ? 60 : isSyllable ? 50 : 24
      for divisor: UInt32 in isWord || isSyllable ? [1, 26, 676] : [1] {
        standIn.append(keys[scalar] ?? UInt8(ascii: "a") + UInt8(scalar.value / divisor % 26))
      }
    }
    return min(zxcvbn(standIn), zxcvbn(ascii) + Double(tenthsOfBits) / 10)
  }

  /// Typing a word twice gains next to nothing.
  private static func shortestUnit(of text: SecretBytes) -> SecretBytes {
    let size = (1..<text.count / 2 + 1).first {
      text.dropFirst($0).elementsEqual(text.dropLast($0))
    }
    return SecretBytes(text.prefix(size ?? text.count))
  }

  private static func zxcvbn(_ text: SecretBytes) -> Double {
    guard !text.isEmpty else { return 0 }
    let ended = SecretBytes(text)
    ended.append(0)
    var words: [UnsafePointer<CChar>?] = ownWords.map { UnsafePointer(strdup($0)) } + [nil]
    defer {
      for word in words { free(UnsafeMutablePointer(mutating: word)) }
      // It wipes its one copy on the heap, and leaves letters in its stack frames.
      sodium_stackzero(128 << 10)
    }
    return ended.withBytes {
      ZxcvbnMatch($0.baseAddress?.assumingMemoryBound(to: CChar.self), &words, nil)
    }
  }
}
