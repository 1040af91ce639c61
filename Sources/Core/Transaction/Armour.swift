import Sodium

/// Hexadecimal or base64 as people save it: wrapped, with any line ends, and perhaps with a byte
/// order mark or `0x`.
struct Armour {
  private let characters: ArraySlice<UInt8>

  init(_ text: String) {
    var characters = text.utf8.filter { $0 != 0x20 && !(0x09...0x0d).contains($0) }[...]
    for prefix in ["\u{feff}", "0x", "0X"] where characters.starts(with: prefix.utf8) {
      characters = characters.dropFirst(prefix.utf8.count)
    }
    self.characters = characters
  }

  var hexadecimal: [UInt8]? { characters.isEmpty ? nil : [UInt8](hex: characters) }

  /// Nil if the text does not start as a PSBT does.
  func psbt() throws(Malformed) -> [UInt8]? {
    let bytes: [UInt8]?
    if characters.starts(with: "cHNidP".utf8) {
      bytes = [UInt8](base64: characters)
    } else if [UInt8](hex: characters.prefix(2 * PSBT.magic.count)) == PSBT.magic {
      bytes = hexadecimal
    } else {
      return nil
    }
    guard let bytes else { throw Malformed("its text is cut off, or has stray characters") }
    return bytes
  }
}
