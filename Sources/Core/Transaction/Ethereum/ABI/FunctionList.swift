/// The functions of the owner's `--abi` files.
package struct FunctionList {
  /// The other things that an ABI lists. No call names them.
  private static let otherKinds: Set<String> = [
    "event", "error", "constructor", "fallback", "receive",
  ]

  /// Nil where two functions share a selector, since the call does not say which is meant.
  private var bySelector: [[UInt8]: ABIFunction?] = [:]
  private var room: Budget = Budget(Limit.functions, "functions")

  package init() {}

  subscript(selector: Bytes) -> ABIFunction? { bySelector[Array(selector)] ?? nil }

  /// Takes a JSON ABI, a Foundry or Hardhat artifact, or signatures one to a line.
  package mutating func add(file bytes: [UInt8]) throws(Unreadable) {
    let file = try ReferenceFile(bytes)
    var functions: [ABIFunction] = []
    if let json = file.json {
      guard let entries = (json["abi"] ?? json).items else {
        throw Unreadable("is JSON, but neither an ABI nor an artifact with an 'abi' list")
      }
      try spend(entries.count)
      for (index, entry) in entries.enumerated() {
        functions += try FunctionList.function(in: entry, place: "entry \(index + 1)")
      }
    } else {
      for (number, line) in file.lines {
        try spend(1)
        functions += try FunctionList.function(in: line, place: "line \(number)")
      }
    }
    guard !functions.isEmpty else { throw Unreadable("has no function that pinctl can read") }
    for function in functions { add(function) }
  }

  private mutating func spend(_ count: Int) throws(Unreadable) {
    do { try room.spend(count) } catch { throw Unreadable("makes \(error.excess)") }
  }

  private mutating func add(_ function: ABIFunction) {
    let selector = function.selector
    guard let earlier = bySelector.updateValue(function, forKey: selector) else { return }
    bySelector.updateValue(
      earlier?.signature == function.signature ? earlier : nil, forKey: selector)
  }

  /// None for a comment, an event and the like.
  private static func function(in line: String, place: String) throws(Unreadable)
    -> [ABIFunction]
  {
    let start = String(decoding: line.utf8.prefix { $0.isLetterOrDigit }, as: UTF8.self)
    let isCall = line.utf8.dropFirst(start.utf8.count).first == UInt8(ascii: "(")
    let isNamed = start == "event" || start == "error"
    if otherKinds.contains(start), !(isNamed && isCall) { return [] }
    guard let function = ABIFunction(line: line) else {
      throw Unreadable("has in \(place) no signature such as swap(uint256 amount, address to)")
    }
    return [function]
  }

  /// None for a function with a type that pinctl does not decode, so that a call of it stays unknown.
  private static func function(in entry: JSONValue, place: String) throws(Unreadable)
    -> [ABIFunction]
  {
    if case .string(let line) = entry { return try function(in: line, place: place) }
    if otherKinds.contains(entry["type"]?.ascii ?? "") { return [] }
    guard let name = entry["name"]?.ascii, name.isIdentifier, let inputs = entry["inputs"]?.items
    else { throw Unreadable("has in \(place) no function with a plain name and its inputs") }
    return fields(in: inputs).map { [ABIFunction(name: name, fields: $0)] } ?? []
  }

  private static func fields(in inputs: [JSONValue]) -> [ABIField]? {
    var fields: [ABIField] = []
    for input in inputs {
      let type = input["type"]?.ascii.flatMap {
        ABIType($0) { base in
          guard base == "tuple" else { return ABIType(solidity: base) }
          return self.fields(in: input["components"]?.items ?? []).flatMap {
            $0.isEmpty ? nil : .tuple($0)
          }
        }
      }
      guard let type else { return nil }
      let name = input["name"]?.ascii ?? ""
      fields.append(ABIField(name: name.isIdentifier ? name : "", type: type))
    }
    return fields
  }
}
