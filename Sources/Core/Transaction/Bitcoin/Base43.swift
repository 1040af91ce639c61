/// The form in which Electrum puts a transaction into a QR code. It signs that as readily as base64.
enum Base43 {
  private static let alphabet: [UInt8] = Array("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ$*+-./:".utf8)
  private static let digits: [Int?] = (0...255).map(alphabet.firstIndex)
  /// So many digits fit an `Int`.
  private static let groupSize: Int = 11

  static func isDigit(_ character: UInt8) -> Bool { digits[Int(character)] != nil }

  /// Nil if a character is foreign, or there are too many.
  static func decode(_ text: Bytes) -> [UInt8]? {
    guard text.count <= Limit.base43Characters, text.allSatisfy(isDigit) else { return nil }
    // The least significant first. Joining them in pairs is far quicker than digit by digit.
    var groups = stride(from: 0, to: text.count, by: groupSize).map { done in
      let group = text.dropLast(done).suffix(groupSize).compactMap { digits[Int($0)] }
      return BigNumber(group.reduce(0) { $0 * alphabet.count + $1 })
    }
    var unit = BigNumber(repeatElement(alphabet.count, count: groupSize).reduce(1, *))
    while groups.count > 1 {
      groups = stride(from: 0, to: groups.count, by: 2).map {
        $0 + 1 < groups.count ? groups[$0] + groups[$0 + 1] * unit : groups[$0]
      }
      unit = unit * unit
    }
    return text.prefix { $0 == alphabet[0] }.map { _ in 0 } + (groups.first?.bytes ?? [])
  }
}
