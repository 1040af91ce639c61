/// One item of Ethereum's Recursive Length Prefix encoding, in its one canonical form.
///
/// A list is taken apart only when asked, so nesting costs nothing until a caller follows it, and no
/// transaction is followed deeper than four lists.
struct RLP {
  let isList: Bool
  let payload: Bytes

  /// The bytes must be exactly one item.
  init(whole bytes: Bytes) throws(Malformed) {
    self = try ByteCursor.whole(bytes, RLP.init)
  }

  private init(from cursor: inout ByteCursor) throws(Malformed) {
    guard let first = cursor.rest.first, first >= 0x80 else {
      // A small byte stands for itself.
      (isList, payload) = (false, try cursor.take(1))
      return
    }
    isList = first >= 0xc0
    var size = try cursor.number(size: 1) - (isList ? 0xc0 : 0x80)
    if size > 55 {
      // The size itself follows, in this many bytes.
      let digits = try cursor.take(size - 55)
      size = digits.count > 4 ? .max : digits.reduce(0) { $0 << 8 | Int($1) }
      guard digits.first != 0, size > 55 else { throw Malformed("a length is padded") }
    }
    payload = try cursor.take(size)
    guard isList || size != 1 || payload.first ?? 0 >= 0x80 else {
      throw Malformed("a byte is padded")
    }
  }

  func forEachItem(_ visit: (RLP) throws -> Void) throws {
    guard isList else { throw Malformed("a list is a string") }
    var cursor = ByteCursor(payload)
    while !cursor.rest.isEmpty { try visit(try RLP(from: &cursor)) }
  }

  /// The items of a list that must have one of these lengths.
  func items(count allowed: Int...) throws -> [RLP] {
    var items: [RLP] = []
    try forEachItem { item in
      guard items.count < allowed.max() ?? 0 else { throw Malformed("a list is too long") }
      items.append(item)
    }
    guard allowed.contains(items.count) else { throw Malformed("a list is too short") }
    return items
  }

  /// A string that must have one of these sizes, or any if none is given.
  func bytes(size allowed: Int...) throws -> [UInt8] {
    guard !isList, allowed.isEmpty || allowed.contains(payload.count) else {
      throw Malformed("a string has the wrong size")
    }
    return Array(payload)
  }

  func number() throws -> BigNumber {
    guard !isList, payload.count <= BigNumber.wordSize, payload.first != 0 else {
      throw Malformed("a number is padded or too large")
    }
    return BigNumber(bigEndian: payload)
  }
}
