import CBotan

/// A whole number that is not negative, of any size. The arithmetic is Botan's.
struct BigNumber: Comparable, Hashable, Sendable {
  /// Ethereum's numbers have at most 256 bits.
  static let wordSize: Int = 32
  static let largest: BigNumber = BigNumber(bigEndian: repeatElement(0xff, count: wordSize))

  /// Big-endian, without leading zeros.
  let bytes: [UInt8]

  init(bigEndian: some Collection<UInt8>) { bytes = Array(bigEndian.drop { $0 == 0 }) }
  init(_ value: Int) { self.init(bigEndian: withUnsafeBytes(of: value.bigEndian) { [UInt8]($0) }) }

  /// From decimal digits, or hexadecimal ones after `0x`. Nil for anything else, or past 256 bits.
  init?(text: String) {
    let isHex = text.hasPrefix("0x") || text.hasPrefix("0X")
    let digits = text.dropFirst(isHex ? 2 : 0)
    // Some readers take a decimal with a leading zero for octal.
    guard (1...80).contains(digits.utf8.count), isHex || digits == "0" || !digits.hasPrefix("0"),
      digits.allSatisfy({ $0.isASCII && (isHex ? $0.isHexDigit : $0.isNumber) })
    else { return nil }
    self = BigNumber.compute { botan_mp_set_from_radix_str($0, String(digits), isHex ? 16 : 10) }
    guard bytes.count <= BigNumber.wordSize else { return nil }
  }

  /// Of any length. The caller has checked that they are digits.
  init(decimalDigits digits: String) {
    self =
      Int(digits).map(BigNumber.init)
      ?? BigNumber.compute { botan_mp_set_from_radix_str($0, digits, 10) }
  }

  var isZero: Bool { bytes.isEmpty }
  /// Nil past 56 bits.
  var small: Int? { bytes.count < 8 ? bytes.reduce(0) { $0 << 8 | Int($1) } : nil }

  /// In 32 bytes, for a number that fits them.
  var word: [UInt8] { repeatElement(0, count: BigNumber.wordSize - bytes.count) + bytes }

  /// The word that stands for its negative, and the other way round.
  var twosComplement: BigNumber {
    let sum = BigNumber(bigEndian: word.map { ~$0 }) + BigNumber(1)
    return BigNumber(bigEndian: sum.bytes.suffix(BigNumber.wordSize))
  }

  var decimal: String {
    if let small { return String(small) }
    // A byte never takes more than three digits.
    var text = [CChar](repeating: 0, count: 3 * bytes.count + 2)
    var size = text.count
    let status = lend { botan_mp_to_str($0, 10, &text, &size) }
    precondition(status == 0)
    return String(decoding: text.prefix { $0 != 0 }.map(UInt8.init), as: UTF8.self)
  }

  static func + (left: BigNumber, right: BigNumber) -> BigNumber {
    compute { result in left.lend { left in right.lend { botan_mp_add(result, left, $0) } } }
  }

  /// The right one must not be larger.
  static func - (left: BigNumber, right: BigNumber) -> BigNumber {
    compute { result in left.lend { left in right.lend { botan_mp_sub(result, left, $0) } } }
  }

  static func * (left: BigNumber, right: BigNumber) -> BigNumber {
    compute { result in left.lend { left in right.lend { botan_mp_mul(result, left, $0) } } }
  }

  static func < (left: BigNumber, right: BigNumber) -> Bool {
    left.bytes.count == right.bytes.count
      ? left.bytes.lexicographicallyPrecedes(right.bytes) : left.bytes.count < right.bytes.count
  }

  private func lend<Result>(_ body: (botan_mp_t?) -> Result) -> Result {
    var number: botan_mp_t?
    defer { botan_mp_destroy(number) }
    let statuses = [botan_mp_init(&number), botan_mp_from_bin(number, bytes, bytes.count)]
    precondition(statuses == [0, 0])
    return body(number)
  }

  private static func compute(_ fill: (botan_mp_t?) -> Int32) -> BigNumber {
    BigNumber(bigEndian: []).lend { result in
      var size = 0
      let statuses = [fill(result), botan_mp_num_bytes(result, &size)]
      precondition(statuses == [0, 0])
      var bytes = [UInt8](repeating: 0, count: size)
      botan_mp_to_bin(result, &bytes)
      return BigNumber(bigEndian: bytes)
    }
  }
}
