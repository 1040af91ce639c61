/// The text form of older addresses and of extended keys: base 58, with four bytes of checksum.
enum Base58Check {
  private static let alphabet: [UInt8] = Array(
    "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz".utf8)

  static func encode(_ payload: [UInt8]) -> String {
    let digits = convert(payload + Hash.doubleSHA256(payload).prefix(4), from: 256, to: 58)
    return String(decoding: digits.map { alphabet[Int($0)] }, as: UTF8.self)
  }

  /// Nil if a character or the checksum is wrong. It takes quadratic time, so the caller limits the length.
  static func decode(_ text: Substring) -> [UInt8]? {
    let digits = text.utf8.compactMap { alphabet.firstIndex(of: $0).map(UInt8.init) }
    let bytes = convert(digits, from: 58, to: 256)
    let payload = Array(bytes.dropLast(4))
    let isIntact =
      digits.count == text.utf8.count && Hash.doubleSHA256(payload).prefix(4) == bytes.suffix(4)
    return isIntact ? payload : nil
  }

  /// Digits are the most significant first, and leading zeros carry over one for one.
  private static func convert(_ digits: [UInt8], from base: Int, to newBase: Int) -> [UInt8] {
    var reversed: [UInt8] = []
    for digit in digits {
      var carry = Int(digit)
      for place in reversed.indices {
        carry += Int(reversed[place]) * base
        (reversed[place], carry) = (UInt8(carry % newBase), carry / newBase)
      }
      while carry > 0 {
        reversed.append(UInt8(carry % newBase))
        carry /= newBase
      }
    }
    return Array(digits.prefix { $0 == 0 }) + reversed.reversed()
  }
}

/// The text form of SegWit addresses, by BIP 173 for version 0 and BIP 350 for the later ones.
enum Bech32 {
  private static let code: BCHCode = BCHCode(
    length: 6, generator: [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3])

  static func address(prefix: String, version: UInt8, program: Bytes) -> String {
    let data = [version] + groupsOfFiveBits(program)
    let expandedPrefix = prefix.utf8.map { $0 >> 5 } + [0] + prefix.utf8.map { $0 & 31 }
    let checksum = code.checksum(
      of: expandedPrefix + data, constant: version == 0 ? 1 : 0x2bc8_30a3)
    return prefix + "1" + BCHCode.text(data + checksum)
  }

  /// The last group is padded with zeros.
  private static func groupsOfFiveBits(_ bytes: Bytes) -> [UInt8] {
    var groups: [UInt8] = []
    var (pending, pendingBits) = (0, 0)
    for byte in bytes {
      (pending, pendingBits) = ((pending << 8 | Int(byte)) & 0xfff, pendingBits + 8)
      while pendingBits >= 5 {
        pendingBits -= 5
        groups.append(UInt8(pending >> pendingBits & 31))
      }
    }
    if pendingBits > 0 { groups.append(UInt8(pending << (5 - pendingBits) & 31)) }
    return groups
  }
}

/// The kind of checksum that addresses and descriptors have, over symbols of five bits.
struct BCHCode {
  static let alphabet: [UInt8] = Array("qpzry9x8gf2tvdw0s3jn54khce6mua7l".utf8)

  /// Of a checksum, in symbols.
  let length: Int
  let generator: [UInt64]

  static func text(_ symbols: [UInt8]) -> String {
    String(decoding: symbols.map { alphabet[Int($0)] }, as: UTF8.self)
  }

  func checksum(of symbols: [UInt8], constant: UInt64) -> [UInt8] {
    let topBit = 5 * (length - 1)
    var state: UInt64 = 1
    for symbol in symbols + repeatElement(0, count: length) {
      let top = state >> topBit
      state = (state ^ top << topBit) << 5 ^ UInt64(symbol)
      for bit in 0..<5 where top >> bit & 1 == 1 { state ^= generator[bit] }
    }
    return (0..<length).reversed().map { UInt8((state ^ constant) >> (5 * $0) & 31) }
  }
}
