typealias Bytes = ArraySlice<UInt8>

/// Reads Bitcoin's serialization. Fields are slices of the input, so no length allocates anything.
struct ByteCursor {
  private(set) var rest: Bytes

  init(_ bytes: Bytes) { rest = bytes }

  /// Reads a value that must take up all of the bytes.
  static func whole<Value>(_ bytes: Bytes, _ read: (inout ByteCursor) throws -> Value)
    throws -> Value
  {
    var cursor = ByteCursor(bytes)
    let value = try read(&cursor)
    guard cursor.rest.isEmpty else { throw Malformed("a field is longer than its content") }
    return value
  }

  mutating func take(_ count: Int) throws -> Bytes {
    guard count <= rest.count else { throw Malformed("it ends in the middle of a field") }
    defer { rest = rest.dropFirst(count) }
    return rest.prefix(count)
  }

  /// Little-endian.
  mutating func number(size: Int) throws -> Int {
    let value = try take(size).reversed().reduce(UInt64(0)) { $0 << 8 | UInt64($1) }
    guard let number = Int(exactly: value) else { throw Malformed("a number is out of range") }
    return number
  }

  /// A CompactSize, which must be in its shortest form.
  mutating func count() throws -> Int {
    let first = try number(size: 1)
    guard first >= 0xfd else { return first }
    let (size, least) = first == 0xfd ? (2, 0xfd) : first == 0xfe ? (4, 1 << 16) : (8, 1 << 32)
    let value = try number(size: size)
    guard value >= least else { throw Malformed("a length is padded") }
    return value
  }

  /// A count, and that many bytes.
  mutating func sized() throws -> Bytes { try take(try count()) }

  /// In satoshi.
  mutating func amount() throws -> Int {
    let value = try number(size: 8)
    guard value <= 21_000_000 * Payment.satoshiPerBitcoin else {
      throw Malformed("an amount is more than 21 million BTC")
    }
    return value
  }
}
