import Sodium

struct EthereumAddress: Hashable {
  static let size: Int = 20
  static let zero: EthereumAddress = EthereumAddress(bytes: [UInt8](repeating: 0, count: size))

  let bytes: [UInt8]

  var isZero: Bool { bytes.allSatisfy { $0 == 0 } }

  var word: [UInt8] { BigNumber(bigEndian: bytes).word }

  /// With EIP-55's checksum in the case of its letters.
  var text: String {
    let digits = Array(bytes.hex.utf8)
    let hash = Hash.keccak256(digits).hex.utf8
    let cased = zip(digits, hash).map { digit, hashDigit in
      let isUpper = digit >= UInt8(ascii: "a") && hashDigit >= UInt8(ascii: "8")
      return isUpper ? digit - 0x20 : digit
    }
    return "0x" + String(decoding: cased, as: UTF8.self)
  }
}

/// For pinctl's own tables. The checksum catches a typo.
extension EthereumAddress: ExpressibleByStringLiteral {
  init(stringLiteral text: String) {
    self.init(bytes: [UInt8](hex: text.utf8.dropFirst(2)) ?? [])
    precondition(self.text == text, "a table has a typo")
  }
}
