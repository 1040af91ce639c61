import PlainText

/// A decimal number that is not negative, with no rounding.
package struct Amount: Comparable, CustomStringConvertible, Sendable {
  package static let zero: Amount = Amount(BigNumber(0), places: 0)

  private let digits: BigNumber
  private let places: Int

  init(_ digits: BigNumber, places: Int) {
    self.digits = digits
    self.places = places
  }

  /// From such as "0.05". Nil for a sign, an exponent or a comma.
  package init?(_ text: String) {
    let parts = text.utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false)
    let digits = Array(parts.joined())
    guard parts.count <= 2, (1...400).contains(digits.count),
      digits.allSatisfy({ (0x30...0x39).contains($0) })
    else { return nil }
    self.init(
      BigNumber(decimalDigits: String(decoding: digits, as: UTF8.self)),
      places: parts.dropFirst().first?.count ?? 0)
  }

  /// From the smallest units of a coin that has so many decimals.
  package init(digits: String, decimals: Int) {
    self.init(BigNumber(decimalDigits: digits), places: decimals)
  }

  /// The same in a unit that is ten to this power times as large.
  package func shifted(by zeros: Int) -> Amount { Amount(digits, places: places + zeros) }

  package var description: String { decimal(digits.decimal, places: places) }

  package static func + (left: Amount, right: Amount) -> Amount {
    Amount(
      left.scaled(like: right) + right.scaled(like: left), places: max(left.places, right.places))
  }

  /// Zero if the other is larger.
  package func less(_ other: Amount) -> Amount {
    guard other < self else { return .zero }
    return Amount(scaled(like: other) - other.scaled(like: self), places: max(places, other.places))
  }

  package static func < (left: Amount, right: Amount) -> Bool {
    left.scaled(like: right) < right.scaled(like: left)
  }

  package static func == (left: Amount, right: Amount) -> Bool {
    left.scaled(like: right) == right.scaled(like: left)
  }

  private func scaled(like other: Amount) -> BigNumber {
    guard other.places > places else { return digits }
    return digits * BigNumber(decimalDigits: "1" + repeatElement("0", count: other.places - places))
  }
}
