import Sodium

/// The fields of an object as Ethereum's programs write them. One that is null counts as absent.
struct JSONFields {
  let values: JSONObject

  init(_ object: JSONObject) { values = object.filter { !$0.value.isNull } }

  func has(_ name: String) -> Bool { values[JSONKey(name)] != nil }

  /// Those with another name. A lenient reader must not be able to take one for one of these.
  @discardableResult func others(than names: [String]) throws(Ambiguous) -> JSONObject {
    let keys = Set(names.map { JSONKey($0) })
    let (others, folded) = (values.filter { !keys.contains($0.key) }, Set(keys.map(\.folded)))
    guard !others.keys.contains(where: { folded.contains($0.folded) }) else {
      throw Ambiguous("a field's name is spelled in an unusual way")
    }
    return others
  }

  func number(_ name: String) throws(Ambiguous) -> BigNumber? {
    guard let value = values[JSONKey(name)] else { return nil }
    if value.ascii == "0x" { return BigNumber(0) }
    guard let number = value.numberText.flatMap(BigNumber.init(text:)) else {
      throw Ambiguous("'\(name)' is not a plain whole number of up to 256 bits")
    }
    return number
  }

  func bytes(_ name: String) throws(Ambiguous) -> [UInt8]? {
    guard let value = values[JSONKey(name)] else { return nil }
    guard let bytes = value.hexBytes else { throw Ambiguous("'\(name)' is not hexadecimal") }
    return bytes
  }

  func list(_ name: String) throws(Ambiguous) -> [JSONValue] {
    guard let value = values[JSONKey(name)] else { return [] }
    guard let items = value.items else { throw Ambiguous("'\(name)' is not a list") }
    return items
  }

  /// Nil if it is absent or empty.
  func address(_ name: String) throws(Ambiguous) -> EthereumAddress? {
    guard let value = values[JSONKey(name)], value.hexBytes != [] else { return nil }
    return try value.address(called: "'\(name)'")
  }

  /// A field that goes by two names.
  func agreed<Value: Equatable>(
    _ name: String, _ otherName: String, by read: (String) throws(Ambiguous) -> Value?
  ) throws(Ambiguous) -> Value? {
    let (first, second) = (try read(name), try read(otherName))
    guard first == nil || second == nil || first == second else {
      throw Ambiguous("'\(name)' and '\(otherName)' differ")
    }
    return first ?? second
  }
}

extension JSONValue {
  static let roundingDifference: String = "JavaScript rounds a large number that has no quotes"

  /// A number as it was written, in quotes or not.
  package var numberText: String? { if case .number(let text) = self { text } else { ascii } }

  /// The same for a setting, which some programs write as `2.0`.
  package var wholeNumberText: String? {
    guard let parts = numberText?.split(separator: "."), parts.count == 2 else { return numberText }
    return parts[1].allSatisfy { $0 == "0" } ? String(parts[0]) : numberText
  }

  /// Whether it is a number past 2^53 without quotes.
  var isRoundedByJavaScript: Bool {
    guard case .number(let text) = self else { return false }
    return Int(text).map { $0.magnitude > 1 << 53 } ?? true
  }

  /// Nil unless it is a string of `0x` and hexadecimal, or an empty one.
  var hexBytes: [UInt8]? {
    guard let text = ascii, text.isEmpty || text.prefix(2).lowercased() == "0x" else { return nil }
    return [UInt8](hex: text.utf8.dropFirst(2))
  }

  var uncheckedAddress: EthereumAddress? {
    hexBytes.flatMap { $0.count == EthereumAddress.size ? EthereumAddress(bytes: $0) : nil }
  }

  func address(called name: String) throws(Ambiguous) -> EthereumAddress {
    guard let address = uncheckedAddress else { throw Ambiguous("\(name) is not an address") }
    guard address.fitsChecksum(in: ascii ?? "") else {
      throw Ambiguous("the checksum of the address in \(name) is wrong")
    }
    return address
  }
}
