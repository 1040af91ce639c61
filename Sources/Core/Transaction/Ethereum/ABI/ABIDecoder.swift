/// Reads a call's arguments in the one layout that every encoder writes: each part starts where the one
/// before it ends. So no byte is read twice, and none lies hidden between two parts.
struct ABIDecoder {
  private var cursor: ByteCursor
  private var values: Budget

  /// Nil if the data is not in that layout. `values` is what is left of `Limit.values`.
  static func decode(_ data: Bytes, as fields: [ABIField], values: inout Budget) throws
    -> (arguments: NamedValues, trailingBytes: Int)?
  {
    var decoder = ABIDecoder(cursor: ByteCursor(data), values: values)
    defer { values = decoder.values }
    do {
      return (try decoder.tuple(fields), decoder.cursor.rest.count)
    } catch is Malformed {
      return nil
    }
  }

  private mutating func tuple(_ fields: [ABIField]) throws -> NamedValues {
    NamedValues(all: zip(fields, try sequence(fields.map(\.type))).map { ($0.name, $1) })
  }

  /// First a value or an offset for each, and then what the offsets point to.
  private mutating func sequence(_ types: some Sequence<ABIType>) throws -> [ABIValue] {
    let start = cursor.rest.startIndex
    var read: [ABIValue] = []
    var pending: [(index: Int, type: ABIType, offset: Int)] = []
    for type in types {
      if type.isDynamic { pending.append((read.count, type, try size())) }
      read.append(type.isDynamic ? .list([]) : try value(type))
    }
    for (index, type, offset) in pending {
      guard cursor.rest.startIndex - start == offset else { throw Malformed("an offset is off") }
      read[index] = try value(type)
    }
    return read
  }

  private mutating func value(_ type: ABIType) throws -> ABIValue {
    try values.spend()
    switch type {
    case .tuple(let fields): return .tuple(try tuple(fields))
    case .list(let item, let count):
      return .list(try sequence(repeatElement(item, count: try count ?? size())))
    case .bytes: return .bytes(Array(try paddedBytes()))
    case .text:
      guard let text = String(validating: try paddedBytes(), as: UTF8.self) else {
        throw Malformed("a string is not UTF-8")
      }
      return .text(text)
    default:
      guard let value = ABIValue(word: try cursor.take(BigNumber.wordSize), as: type) else {
        throw Malformed("a value does not fit its type")
      }
      return value
    }
  }

  private mutating func paddedBytes() throws -> Bytes {
    let bytes = try cursor.take(try size())
    let padding = try cursor.take(-bytes.count & (BigNumber.wordSize - 1))
    guard padding.allSatisfy({ $0 == 0 }) else { throw Malformed("its padding is not zero") }
    return bytes
  }

  private mutating func size() throws -> Int { try cursor.wordAsSize() }
}

extension ByteCursor {
  /// An offset or a length, in 32 bytes.
  mutating func wordAsSize() throws -> Int {
    guard let size = BigNumber(bigEndian: try take(BigNumber.wordSize)).small else {
      throw Malformed("a length is out of range")
    }
    return size
  }
}
