import Sodium

/// Hexadecimal, base64 or Electrum's base43 as people save it: wrapped, with any spaces and line ends,
/// and perhaps with a byte order mark or `0x`.
struct Armour {
  /// Bytes, and a way to write them as one clean line in the encoding that they came in.
  typealias Content = (bytes: [UInt8], line: () -> String)

  /// Without the spaces.
  let characters: ArraySlice<UInt8>
  private let hexPrefix: String

  init(_ text: String) {
    var kept: [UInt8] = []
    kept.reserveCapacity(text.utf8.count)
    for scalar in text.unicodeScalars where !Armour.isSpace(scalar) {
      kept.append(UInt8(clamping: scalar.value))
      // No encoding has such a character, so one is enough to spoil them all.
      if !scalar.isASCII { break }
    }
    hexPrefix = kept.starts(with: "0x".utf8) || kept.starts(with: "0X".utf8) ? "0x" : ""
    characters = kept.dropFirst(hexPrefix.count)
  }

  var hexadecimal: Content? {
    guard !characters.isEmpty, let bytes = [UInt8](hex: characters) else { return nil }
    return (bytes, { hexPrefix + asWritten })
  }

  /// Nil if the text does not start as a PSBT does.
  func psbt() throws(Malformed) -> Content? {
    let content: Content?
    if characters.starts(with: "cHNidP".utf8) {
      content = [UInt8](base64: characters).map { bytes in (bytes, { bytes.base64 }) }
    } else if [UInt8](hex: characters.prefix(2 * PSBT.magic.count)) == PSBT.magic {
      content = hexadecimal
    } else if let bytes = Base43.decode(characters), bytes.starts(with: PSBT.magic) {
      content = (bytes, { asWritten })
    } else {
      return nil
    }
    guard let content else { throw Malformed("its text is cut off, or has stray characters") }
    return content
  }

  private var asWritten: String { String(decoding: characters, as: UTF8.self) }

  /// All that Python strips, as Electrum does, and the byte order mark.
  static func isSpace(_ scalar: Unicode.Scalar) -> Bool {
    guard scalar.isASCII else { return scalar.properties.isWhitespace || scalar == "\u{feff}" }
    return (0x09...0x0d).contains(scalar.value) || (0x1c...0x20).contains(scalar.value)
  }
}
