/// One item of Ethereum's Recursive Length Prefix encoding, in its one canonical form.
///
/// A list is taken apart only when asked, so nesting costs nothing until a caller follows it, and no
/// transaction is followed deeper than four lists.
struct RLP {
  let isList: Bool
  let payload: Bytes
  /// With its header.
  let encoded: Bytes

  /// The bytes must be exactly one item.
  init(whole bytes: Bytes) throws {
    self = try ByteCursor.whole(bytes) { try RLP(from: &$0) }
  }

  /// Up to 16 items of a list, read as by a signer that overlooks padding. Nil if there is no list.
  static func leadingItems(lenientlyFrom cursor: inout ByteCursor) -> [RLP]? {
    guard let list = try? RLP(from: &cursor, allowsPadding: true), list.isList else { return nil }
    var (inner, items): (ByteCursor, [RLP]) = (ByteCursor(list.payload), [])
    while !inner.rest.isEmpty, items.count < 16 {
      guard let item = try? RLP(from: &inner, allowsPadding: true) else { return nil }
      items.append(item)
    }
    return items
  }

  private init(from cursor: inout ByteCursor, allowsPadding: Bool = false) throws {
    let start = cursor.rest
    guard let first = start.first, first >= 0x80 else {
      // A small byte stands for itself.
      (isList, payload, encoded) = (false, try cursor.take(1), start.prefix(1))
      return
    }
    isList = first >= 0xc0
    var size = try cursor.number(size: 1) - (isList ? 0xc0 : 0x80)
    if size > 55 {
      // The size itself follows, in this many bytes.
      let digits = try cursor.take(size - 55)
      let significant = digits.drop { $0 == 0 }
      size = significant.count > 4 ? .max : significant.reduce(0) { $0 << 8 | Int($1) }
      guard allowsPadding || (digits.first != 0 && size > 55) else {
        throw Malformed("a length is padded")
      }
    }
    payload = try cursor.take(size)
    encoded = start.dropLast(cursor.rest.count)
    guard allowsPadding || isList || size != 1 || payload.first ?? 0 >= 0x80 else {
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

extension RLP {
  static func encode(_ bytes: [UInt8]) -> [UInt8] {
    bytes.count == 1 && bytes[0] < 0x80 ? bytes : header(0x80, size: bytes.count) + bytes
  }

  /// Of items that are encoded already.
  static func list(_ items: [[UInt8]]) -> [UInt8] {
    let payload = Array(items.joined())
    return header(0xc0, size: payload.count) + payload
  }

  private static func header(_ base: Int, size: Int) -> [UInt8] {
    let digits = BigNumber(size).bytes
    return size <= 55 ? [UInt8(base + size)] : [UInt8(base + 55 + digits.count)] + digits
  }
}
