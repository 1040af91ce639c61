import JSONOutput
import Sodium

/// An argument of a call, or a field of a message. It and `NamedValues` hold one another, and the compiler
/// can go round in a circle if it must infer that they are `Sendable`.
enum ABIValue: Sendable {
  case number(BigNumber)
  case negative(BigNumber)
  case address(EthereumAddress)
  case flag(Bool)
  case bytes([UInt8])
  case text(String)
  case list([ABIValue])
  case tuple(NamedValues)

  /// Nil unless the 32 bytes are a value of the type, with clean padding.
  init?(word: Bytes, as type: ABIType) {
    let number = BigNumber(bigEndian: word)
    switch type {
    case .unsigned(let bits) where number.bytes.count <= bits / 8:
      self = .number(number)
    case .signed(let bits):
      let isNegative = word[word.endIndex - bits / 8] >= 0x80
      guard word.dropLast(bits / 8).allSatisfy({ $0 == (isNegative ? 0xff : 0) }) else {
        return nil
      }
      self = isNegative ? .negative(number.twosComplement) : .number(number)
    case .address where number.bytes.count <= EthereumAddress.size:
      self = .address(EthereumAddress(bytes: Array(word.suffix(EthereumAddress.size))))
    case .flag where number <= BigNumber(1):
      self = .flag(!number.isZero)
    case .fixedBytes(let size) where word.dropFirst(size).allSatisfy({ $0 == 0 }):
      self = .bytes(Array(word.prefix(size)))
    default:
      return nil
    }
  }

  var json: JSON {
    switch self {
    case .number(let number): .text(number.decimal)
    case .negative(let number): .text("-" + number.decimal)
    case .address(let address): .text(address.text)
    case .flag(let flag): .text("\(flag)")
    case .bytes(let bytes): .text("0x" + bytes.hex)
    case .text(let text): .text(text)
    case .list(let items): .list(items.map(\.json))
    case .tuple(let fields): fields.json
    }
  }

  var asNumber: BigNumber? { if case .number(let number) = self { number } else { nil } }
  var asAddress: EthereumAddress? { if case .address(let address) = self { address } else { nil } }

  fileprivate var allBytes: [[UInt8]] {
    switch self {
    case .bytes(let bytes): [bytes]
    case .list(let items): items.flatMap(\.allBytes)
    case .tuple(let fields): fields.allBytes
    default: []
    }
  }

  fileprivate func write(as name: String, indent: String, to text: inout String) {
    text += indent + name + ":"
    switch self {
    case .list(let items):
      text += items.isEmpty ? " []\n" : "\n"
      for (index, item) in items.enumerated() {
        item.write(as: "[\(index)]", indent: indent + "  ", to: &text)
      }
    case .tuple(let fields):
      text += "\n"
      fields.write(indent: indent + "  ", to: &text)
    case .text(let string):
      text += " " + string.inQuotes + "\n"
    default:
      if case .text(let plain?) = json { text += " " + plain + "\n" }
    }
  }
}

/// A call's arguments, or a struct's fields, in their order.
struct NamedValues: Sendable {
  var all: [(name: String, value: ABIValue)]

  var json: JSON { .list(all.map(\.value.json)) }

  /// At any depth.
  var allBytes: [[UInt8]] { all.flatMap(\.value.allBytes) }

  /// One value to a line, with strings in quotes so that none can pose as a further field.
  var text: String {
    var text = ""
    write(indent: "", to: &text)
    return text
  }

  subscript(name: String) -> ABIValue? { all.first { JSONKey($0.name) == JSONKey(name) }?.value }

  fileprivate func write(indent: String, to text: inout String) {
    for (index, (name, value)) in all.enumerated() {
      let label = name.isEmpty ? "#\(index + 1)" : name.isIdentifier ? name : name.inQuotes
      value.write(as: label, indent: indent, to: &text)
    }
  }
}

/// For values whose whole type pinctl has recognised, so that none can be missing.
extension NamedValues {
  func number(_ name: String) -> BigNumber { known(self[name]?.asNumber) }
  func address(_ name: String) -> EthereumAddress { known(self[name]?.asAddress) }

  func flag(_ name: String) -> Bool {
    if case .flag(let flag) = self[name] { flag } else { known(nil) }
  }

  func bytes(_ name: String) -> [UInt8] {
    if case .bytes(let bytes) = self[name] { bytes } else { known(nil) }
  }

  func numbers(_ name: String) -> [BigNumber] { items(name).map { known($0.asNumber) } }

  /// One struct, or a list of them.
  func structs(_ name: String) -> [NamedValues] {
    items(name).map { if case .tuple(let fields) = $0 { fields } else { known(nil) } }
  }

  private func items(_ name: String) -> [ABIValue] {
    if case .list(let items) = self[name] { items } else { [known(self[name])] }
  }

  private func known<Value>(_ value: Value?) -> Value {
    guard let value else { preconditionFailure("a built-in type lacks a field that is read") }
    return value
  }
}

extension String {
  /// Whether it could name something in Solidity, and is of a length to show.
  var isIdentifier: Bool {
    (1...Limit.nameBytes).contains(utf8.count)
      && utf8.allSatisfy { $0.isLetterOrDigit || "_$".utf8.contains($0) }
  }

  /// On one line. `QuotedText` spells out the other hidden characters.
  fileprivate var inQuotes: String {
    var bytes: [UInt8] = []
    for byte in utf8 {
      if byte == 0x0a || byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "\\") {
        bytes.append(UInt8(ascii: "\\"))
      }
      bytes.append(byte == 0x0a ? UInt8(ascii: "n") : byte)
    }
    return "\"" + String(decoding: bytes, as: UTF8.self) + "\""
  }
}
