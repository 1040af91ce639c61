import Sodium

/// The structs of an EIP-712 message, and how a value of one is read and hashed. It takes only what
/// every signer takes alike.
struct MessageTypes {
  private var structs: [String: [ABIField]] = [:]
  private var typeHashes: [String: [UInt8]] = [:]
  private var values: Budget = Budget(Limit.values, "values")
  /// Whether a number without quotes is past what JavaScript holds exactly.
  private(set) var hasRoundedNumber: Bool = false
  /// Real messages have those, and the bytes that are signed are clear all the same.
  private(set) var hasWrongChecksum: Bool = false

  init(_ types: JSONObject) throws {
    try refuse(types.count, past: Limit.messageTypes, "types")
    var room = Budget(Limit.messageTypeFields, "fields in its types")
    for (name, members) in types {
      guard MessageTypes.isStructName(name.text), let members = members.items else {
        throw Ambiguous("a type has an odd name, or is no list of fields")
      }
      try room.spend(members.count)
      structs[name.text] = try members.map(MessageTypes.field)
      guard Set(members.compactMap(\.fieldName)).count == members.count else {
        throw Ambiguous("a type has two fields of one name")
      }
    }
  }

  subscript(name: String) -> [ABIField]? {
    get { structs[name] }
    set { structs[name] = newValue }
  }

  /// The structs that no other one refers to.
  var roots: [String] {
    let used = Set(structs.flatMap { name, fields in fields.structNames.filter { $0 != name } })
    return structs.keys.filter { !used.contains($0) }
  }

  /// A struct and then all that it refers to, as they are hashed. This is a message's whole type.
  func spelling(of name: String) throws(Ambiguous) -> String {
    var (found, pending): (Set<String>, [String]) = ([name], [name])
    while let next = pending.popLast() {
      guard let fields = structs[next] else { throw Ambiguous("the type '\(next)' is not defined") }
      pending += fields.structNames.filter { found.insert($0).inserted }
    }
    return ([name] + found.subtracting([name]).sorted()).map(spellingAlone).joined()
  }

  func spellingAlone(of name: String) -> String {
    let fields = (structs[name] ?? []).map { $0.type.spelling + " " + $0.name }
    return "\(name)(\(fields.joined(separator: ",")))"
  }

  /// `place` names the value in an error.
  mutating func read(_ json: JSONValue, asStruct name: String, place: String, depth: Int = 0) throws
    -> (fields: NamedValues, hash: [UInt8])
  {
    if typeHashes[name] == nil {
      typeHashes[name] = Hash.keccak256(Array(try spelling(of: name).utf8))
    }
    guard let object = json.fields, let members = structs[name], var words = typeHashes[name]
    else { throw Ambiguous("\(place) does not fit its type") }
    var fields = NamedValues(all: [])
    for member in members {
      let inner = member.name.isIdentifier ? "'\(member.name)'" : "a field"
      guard let json = object[JSONKey(member.name)] else {
        throw Ambiguous("\(place) lacks \(inner), which its type has")
      }
      let (value, word) = try read(json, as: member.type, place: inner, depth: depth + 1)
      fields.all.append((member.name, value))
      words += word
    }
    // Safe's Python SDK gives `baseGas` under its old name too.
    let hasOldName =
      name == "SafeTx" && fields["dataGas"] == nil && fields["baseGas"]?.asNumber != nil
      && object["dataGas"]?.numberText.flatMap(BigNumber.init(text:)) == fields["baseGas"]?.asNumber
    guard object.count == members.count + (hasOldName ? 1 : 0) else {
      let signed = Set(members.map { JSONKey($0.name) } + (hasOldName ? ["dataGas"] : []))
      let other = object.keys.filter { !signed.contains($0) && $0.text.isIdentifier }.map(\.text)
        .min()
      throw Ambiguous(
        "\(place) has \(other.map { "the field '\($0)'" } ?? "a field") that its type leaves out, which is not signed"
      )
    }
    return (fields, Hash.keccak256(words))
  }

  private mutating func read(_ json: JSONValue, as type: ABIType, place: String, depth: Int) throws
    -> (value: ABIValue, word: [UInt8])
  {
    try values.spend()
    try refuse(depth, past: Limit.typeDepth, "levels of fields")
    switch (type, json) {
    case (.named(let name), _):
      let (fields, hash) = try read(json, asStruct: name, place: place, depth: depth)
      return (.tuple(fields), hash)
    case (.list(let item, let count), .array(let items)) where count ?? items.count == items.count:
      let read = try items.map { try self.read($0, as: item, place: place, depth: depth + 1) }
      return (.list(read.map(\.value)), Hash.keccak256(read.flatMap(\.word)))
    case (.text, .string(let text)): return (.text(text), Hash.keccak256(Array(text.utf8)))
    case (.bytes, _):
      if let bytes = json.hexBytes { return (.bytes(bytes), Hash.keccak256(bytes)) }
    default:
      if let word = word(json, as: type),
        let value = ABIValue(word: word[...], as: type)
      {
        return (value, word)
      }
    }
    throw Ambiguous("\(place) does not fit its type")
  }

  private mutating func word(_ json: JSONValue, as type: ABIType) -> [UInt8]? {
    switch (type, json) {
    case (.address, _):
      guard let address = json.uncheckedAddress else { return nil }
      if !address.fitsChecksum(in: json.ascii ?? "") { hasWrongChecksum = true }
      return address.word
    case (.flag, .flag(let flag)): return BigNumber(flag ? 1 : 0).word
    case (.fixedBytes(let size), _):
      guard let bytes = json.hexBytes, bytes.count == size else { return nil }
      return bytes + repeatElement(0, count: BigNumber.wordSize - size)
    case (.unsigned, _):
      if json.isRoundedByJavaScript { hasRoundedNumber = true }
      return json.numberText.flatMap(BigNumber.init(text:))?.word
    case (.signed, _):
      if json.isRoundedByJavaScript { hasRoundedNumber = true }
      let isNegative = json.numberText?.hasPrefix("-") == true
      guard let digits = json.numberText?.dropFirst(isNegative ? 1 : 0),
        let size = BigNumber(text: String(digits))
      else { return nil }
      let word = (isNegative ? size.twosComplement : size).word
      return (word[0] >= 0x80) == isNegative ? word : nil
    default: return nil
    }
  }

  private static func field(_ member: JSONValue) throws(Ambiguous) -> ABIField {
    // With one of these marks in a name, two types could be spelled alike.
    guard let name = member.fieldName?.text, (1...Limit.nameBytes).contains(name.utf8.count),
      !name.utf8.contains(where: "(),".utf8.contains)
    else { throw Ambiguous("a field of a type has no plain name") }
    try JSONFields(member.fields ?? [:]).others(than: ["name", "type"])
    let type = member["type"]?.ascii.flatMap {
      ABIType($0) { ABIType(elementary: $0) ?? (isStructName($0) ? .named($0) : nil) }
    }
    guard let type else {
      let written = member["type"]?.ascii.flatMap { $0.isIdentifier ? " '\($0)'" : nil }
      throw Ambiguous("a field's type\(written ?? "") is none of EIP-712")
    }
    return ABIField(name: name, type: type)
  }

  /// Hyperliquid's have a colon.
  private static func isStructName(_ name: String) -> Bool {
    (1...Limit.nameBytes).contains(name.utf8.count)
      && name.utf8.allSatisfy { $0.isLetterOrDigit || "_$:.-".utf8.contains($0) }
      && ABIType(solidity: name) == nil
  }
}

extension JSONValue {
  fileprivate var fieldName: JSONKey? {
    if case .string(let name) = self["name"] { JSONKey(name) } else { nil }
  }
}

extension [ABIField] {
  fileprivate var structNames: [String] {
    compactMap { if case .named(let name) = $0.type.innermost { name } else { nil } }
  }
}
