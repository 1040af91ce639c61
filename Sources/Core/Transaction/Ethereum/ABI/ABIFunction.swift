/// A contract's function. A call names it by its selector, the first four bytes of a hash.
struct ABIFunction: Sendable {
  static let selectorSize: Int = 4

  let name: String
  let fields: [ABIField]

  /// Without the names of its arguments.
  var signature: String { name + ABIType.tuple(fields).spelling }
  var selector: [UInt8] {
    Array(Hash.keccak256(Array(signature.utf8)).prefix(ABIFunction.selectorSize))
  }
}

extension ABIFunction {
  /// From a line such as `function swap(uint256 amountIn, address to) external returns (uint256)`.
  init?(line: String) {
    guard line.utf8.count <= Limit.signatureBytes, line.utf8.allSatisfy({ $0 < 0x80 }) else {
      return nil
    }
    var parser = SignatureParser(rest: line[...])
    let first = parser.word()
    let name = first == "function" ? parser.word() : first
    guard name.isIdentifier, let fields = parser.fields(depth: 0), parser.isAtEnd else {
      return nil
    }
    self.init(name: name, fields: fields)
  }

  /// For the signatures in pinctl's own tables.
  init(builtIn line: String) {
    guard let function = ABIFunction(line: line) else { preconditionFailure("a table has a typo") }
    self = function
  }
}

private struct SignatureParser {
  /// They stand between an argument's type and its name, and say nothing of its bytes.
  private static let qualifiers: Set<String> = ["calldata", "memory", "payable"]

  var rest: Substring

  /// Whether all that is left is such as `external view returns (uint256);`, and no further function.
  var isAtEnd: Bool {
    let tail = rest.prefix { $0 != "(" }
    let words = tail.split(whereSeparator: \.isWhitespace)
    return !tail.contains(")") && (tail.endIndex == rest.endIndex || words.last == "returns")
  }

  mutating func word() -> String {
    skipSpaces()
    return String(take { String($0).isIdentifier })
  }

  /// With the brackets around them.
  mutating func fields(depth: Int) -> [ABIField]? {
    guard depth < Limit.typeDepth, skip("(") else { return nil }
    var fields: [ABIField] = []
    while !skip(")") {
      guard fields.isEmpty || skip(","), let type = type(depth: depth) else { return nil }
      var name = word()
      while SignatureParser.qualifiers.contains(name) { name = word() }
      guard name.isEmpty || name.isIdentifier else { return nil }
      fields.append(ABIField(name: name, type: type))
    }
    return fields
  }

  private mutating func type(depth: Int) -> ABIType? {
    let name = word()
    let base: ABIType? =
      name.isEmpty || name == "tuple"
      ? fields(depth: depth + 1).flatMap { $0.isEmpty ? nil : .tuple($0) } : ABIType(solidity: name)
    return base?.inLists(take { $0.isNumber || "[]".contains($0) })
  }

  private mutating func skip(_ mark: Character) -> Bool {
    skipSpaces()
    guard rest.first == mark else { return false }
    rest.removeFirst()
    return true
  }

  private mutating func skipSpaces() { rest = rest.drop(while: \.isWhitespace) }

  private mutating func take(while isTaken: (Character) -> Bool) -> Substring {
    let taken = rest.prefix(while: isTaken)
    rest = rest[taken.endIndex...]
    return taken
  }
}
