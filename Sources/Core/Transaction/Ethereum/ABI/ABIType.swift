/// A type of Solidity's ABI, which EIP-712 uses too. None has a size of zero, so every value that is
/// decoded takes bytes of the file.
indirect enum ABIType: Equatable, Sendable {
  case unsigned(bits: Int)
  case signed(bits: Int)
  case fixedBytes(Int)
  case address, flag, bytes, text
  /// Without a count, the data says how many there are.
  case list(ABIType, count: Int?)
  case tuple([ABIField])
  /// A struct of an EIP-712 message, which may refer to itself.
  case named(String)

  private static let elementary: [String: ABIType] = {
    let sized = (1...32).flatMap { size -> [ABIType] in
      [.unsigned(bits: 8 * size), .signed(bits: 8 * size), .fixedBytes(size)]
    }
    return Dictionary(
      uniqueKeysWithValues: (sized + [.address, .flag, .bytes, .text]).map { ($0.spelling, $0) })
  }()

  /// From a name that has no brackets.
  init?(elementary name: String) {
    guard let type = ABIType.elementary[name] else { return nil }
    self = type
  }

  /// The same, with the short names that Solidity allows and EIP-712 does not.
  init?(solidity name: String) {
    self.init(elementary: name == "uint" || name == "int" ? name + "256" : name)
  }

  /// From ASCII such as `uint8[2][]`. `base` reads what stands before the brackets.
  init?(_ text: String, base: (String) -> ABIType?) {
    let name = text.prefix { $0 != "[" }
    guard let type = base(String(name))?.inLists(text[name.endIndex...]) else { return nil }
    self = type
  }

  /// With one list around it for each pair of brackets.
  func inLists(_ brackets: Substring) -> ABIType? {
    var (type, rest): (ABIType, Substring) = (self, brackets)
    while !rest.isEmpty {
      let digits = rest.dropFirst().prefix(while: \.isNumber)
      guard rest.hasPrefix("[" + digits + "]"), !digits.hasPrefix("0"), digits.count < 8,
        type.depth < Limit.typeDepth
      else { return nil }
      (type, rest) = (.list(type, count: Int(digits)), rest.dropFirst(digits.count + 2))
    }
    return type
  }

  /// As it is hashed.
  var spelling: String {
    switch self {
    case .unsigned(let bits): "uint\(bits)"
    case .signed(let bits): "int\(bits)"
    case .fixedBytes(let size): "bytes\(size)"
    case .address: "address"
    case .flag: "bool"
    case .bytes: "bytes"
    case .text: "string"
    case .list(let item, let count): "\(item.spelling)[\(count.map(String.init) ?? "")]"
    case .tuple(let fields): "(\(fields.map(\.type.spelling).joined(separator: ",")))"
    case .named(let name): name
    }
  }

  /// Whether a call has its value behind an offset.
  var isDynamic: Bool {
    switch self {
    case .bytes, .text: true
    case .list(let item, let count): count == nil || item.isDynamic
    case .tuple(let fields): fields.contains { $0.type.isDynamic }
    case .unsigned, .signed, .fixedBytes, .address, .flag, .named: false
    }
  }

  var depth: Int {
    switch self {
    case .list(let item, _): 1 + item.depth
    case .tuple(let fields): 1 + (fields.map(\.type.depth).max() ?? 0)
    default: 0
    }
  }

  /// What is inside all of its lists.
  var innermost: ABIType { if case .list(let item, _) = self { item.innermost } else { self } }
}

struct ABIField: Equatable, Sendable {
  /// Empty if the file gives none.
  let name: String
  let type: ABIType
}
