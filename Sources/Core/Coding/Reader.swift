import Sodium

package enum FormatError: Error {
  case malformed
  /// Intact, but of a version that this program does not know.
  case newer
}

/// Takes apart what `Writer` laid out. Anything short or out of range is `malformed`.
package struct Reader {
  private var rest: Slice<SecretBytes>

  package init(_ bytes: Slice<SecretBytes>) { rest = bytes }

  /// Reads a value that must take up all of the bytes.
  package static func whole<Value>(
    _ bytes: Slice<SecretBytes>, _ read: (inout Reader) throws -> Value
  ) throws -> Value {
    var reader = Reader(bytes)
    let value = try read(&reader)
    guard reader.rest.isEmpty else { throw FormatError.malformed }
    return value
  }

  package mutating func number(size: Int = 4, in range: ClosedRange<Int> = 0...Int.max) throws
    -> Int
  {
    let value = try take(size).withBytes { $0.reduce(0) { $0 &<< 8 | Int($1) } }
    guard range.contains(value) else { throw FormatError.malformed }
    return value
  }

  /// Seconds since 1970, up to the end of the year 9999.
  package mutating func date() throws -> Int { try number(size: 8, in: 0...253_402_300_799) }

  package mutating func flag() throws -> Bool { try number(size: 1, in: 0...1) == 1 }

  /// One byte that stands for a case of an enumeration.
  package mutating func choice<Choice: RawRepresentable<UInt8>>() throws -> Choice {
    try required(Choice(rawValue: UInt8(try number(size: 1))))
  }

  package mutating func fixed(_ count: Int) throws -> [UInt8] {
    try take(count).withBytes { Array($0) }
  }
  package mutating func key() throws -> Key { try required(Key(try take(Key.size))) }

  /// Four bytes of length, then the field.
  package mutating func sized() throws -> Slice<SecretBytes> { try take(try number()) }

  package mutating func text() throws -> String {
    try required(try sized().withBytes { String(validating: $0, as: UTF8.self) })
  }

  /// A flag, and the field if that is set.
  package mutating func optional<Field>(_ read: (inout Reader) throws -> Field) throws -> Field? {
    try flag() ? try read(&self) : nil
  }

  package mutating func sizedBytes() throws -> [UInt8] { try fixed(try number()) }

  /// Four bytes of count, then each item. None is empty, so the count allocates nothing by itself.
  package mutating func list<Item>(_ read: (inout Reader) throws -> Item) throws -> [Item] {
    try (0..<number(in: 0...rest.count)).map { _ in try read(&self) }
  }

  package func count(since start: Reader) -> Int { rest.startIndex - start.rest.startIndex }

  /// What was read since `start`, an earlier copy of this reader.
  package func bytes(since start: Reader) -> [UInt8] { Array(start.rest[..<rest.startIndex]) }

  package mutating func takeRest() -> Slice<SecretBytes> {
    defer { rest = rest.suffix(0) }
    return rest
  }

  package mutating func take(_ count: Int) throws -> Slice<SecretBytes> {
    guard count <= rest.count else { throw FormatError.malformed }
    defer { rest = rest.dropFirst(count) }
    return rest.prefix(count)
  }

  private func required<Value>(_ value: Value?) throws -> Value {
    guard let value else { throw FormatError.malformed }
    return value
  }
}
