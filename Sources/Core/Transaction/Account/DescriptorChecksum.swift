/// The eight characters after a descriptor's `#`, by BIP 380.
enum DescriptorChecksum {
  /// Three groups of 32, so that the likeliest slips change only one symbol.
  private static let characters: [UInt8] = Array(
    ("0123456789()[],'/*abcdefgh@:$%{}" + "IJKLMNOPQRSTUVWXYZ&+-.;<=>?!^_|~"
      + "ijklmnopqrstuvwxyzABCDEFGH`#\"\\ ").utf8)
  private static let code: BCHCode = BCHCode(
    length: 8,
    generator: [0xf5_dee5_1989, 0xa9_fdca_3312, 0x1b_ab10_e32d, 0x37_06b1_677a, 0x64_4d62_6ffd])

  /// Whether what follows a `#` is meant as a checksum, perhaps with a slip in it, and not as a comment.
  static func isMeant(by word: Substring) -> Bool {
    let isInAlphabet = word.utf8.allSatisfy(BCHCode.alphabet.contains)
    return word.count == 8
      ? word.allSatisfy { $0.isLowercase || $0.isNumber }
      : isInAlphabet && (7...9).contains(word.count)
  }

  /// Nil if the text has a character that no descriptor has.
  static func of(_ text: Substring) -> String? {
    let places = text.utf8.compactMap { characters.firstIndex(of: $0).map(UInt8.init) }
    guard places.count == text.utf8.count else { return nil }
    // Each character gives its place in its group, and every three give their groups.
    let symbols = stride(from: 0, to: places.count, by: 3).flatMap { start in
      let three = places[start...].prefix(3)
      return three.map { $0 & 31 } + [three.reduce(0) { 3 * $0 + $1 >> 5 }]
    }
    return BCHCode.text(code.checksum(of: symbols, constant: 1))
  }
}
