import Sodium

package struct EthereumAddress: Hashable, Sendable {
  static let size: Int = 20
  static let zero: EthereumAddress = EthereumAddress(bytes: [UInt8](repeating: 0, count: size))

  package let bytes: [UInt8]

  var isZero: Bool { bytes.allSatisfy { $0 == 0 } }

  var word: [UInt8] { BigNumber(bigEndian: bytes).word }

  /// An address in one case has no checksum.
  func fitsChecksum(in written: String) -> Bool {
    let digits = written.dropFirst(2)
    return digits == digits.lowercased() || digits == digits.uppercased()
      || digits == text.dropFirst(2)
  }

  /// With EIP-55's checksum in the case of its letters.
  package var text: String {
    let digits = Array(bytes.hex.utf8)
    let hash = Hash.keccak256(digits).hex.utf8
    let cased = zip(digits, hash).map { digit, hashDigit in
      let isUpper = digit >= UInt8(ascii: "a") && hashDigit >= UInt8(ascii: "8")
      return isUpper ? digit - 0x20 : digit
    }
    return "0x" + String(decoding: cased, as: UTF8.self)
  }
}

extension EthereumAddress {
  /// From the 64 bytes of a public key's two coordinates.
  package init(publicKey: [UInt8]) {
    self.init(bytes: Array(Hash.keccak256(publicKey).suffix(EthereumAddress.size)))
  }
}

/// For pinctl's own tables. The checksum catches a typo.
extension EthereumAddress: ExpressibleByStringLiteral {
  package init(stringLiteral text: String) {
    self.init(bytes: [UInt8](hex: text.utf8.dropFirst(2)) ?? [])
    precondition(self.text == text, "a table has a typo")
  }
}
