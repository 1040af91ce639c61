import JSONOutput
import Sodium

/// The three hashes that a hardware wallet shows for an EIP-712 message.
struct MessageHashes {
  let domain: [UInt8]
  let message: [UInt8]

  var signing: [UInt8] { Hash.keccak256([0x19, 0x01] + domain + message) }

  var lines: [PreviewLine] {
    [("Domain hash:  ", domain), ("Message hash: ", message), ("Signing hash: ", signing)].map {
      PreviewLine("0x" + $1.hex, label: $0)
    }
  }

  func json(primaryType: String) -> JSON {
    .object([
      "primary_type": .text(primaryType), "domain_hash": .text("0x" + domain.hex),
      "message_hash": .text("0x" + message.hex), "signing_hash": .text("0x" + signing.hex),
    ])
  }
}

/// An EIP-712 message, as `eth_signTypedData_v4` takes it, or in the shorter form of ethers.
struct TypedMessage {
  private static let domainType: String = "EIP712Domain"
  /// Where a file does not give the domain's type, it is those of these that the domain has.
  private static let domainFields: [ABIField] = [
    ABIField(name: "name", type: .text), ABIField(name: "version", type: .text),
    ABIField(name: "chainId", type: .unsigned(bits: 256)),
    ABIField(name: "verifyingContract", type: .address),
    ABIField(name: "salt", type: .fixedBytes(32)),
  ]

  let primaryType: String
  /// The primary type with all that it refers to. A message is recognised by this, never by a name.
  let wholeType: String
  let types: MessageTypes
  let domain: NamedValues
  let fields: NamedValues
  let hashes: MessageHashes
  /// What the file has beside the message. None of it is signed.
  let otherFields: JSONObject
  /// The ways in which a well-known signer would sign something else than is shown.
  let differences: [String]

  var chainID: BigNumber? { domain["chainId"]?.asNumber }
  var contract: EthereumAddress? { domain["verifyingContract"]?.asAddress }

  /// Whether it has the parts of one, by any spelling.
  static func isOne(_ object: JSONObject) -> Bool {
    let parts = Set(object.filter { $0.value.fields != nil }.keys.map(\.folded))
    return parts.isSuperset(of: ["types", "domain"])
      && !parts.isDisjoint(with: ["message", "value"])
  }

  init(_ object: JSONObject) throws {
    let file = JSONFields(object)
    otherFields = try file.others(than: ["types", "primaryType", "domain", "message", "value"])
    guard file.has("message") != file.has("value"), let declared = object["types"]?.fields,
      let domainJSON = object["domain"], let body = file.values["message"] ?? file.values["value"]
    else { throw Ambiguous("it has both a 'message' and a 'value'") }

    var types = try MessageTypes(declared)
    let usual = TypedMessage.domainFields.filter { domainJSON[$0.name] != nil }
    let isUsual = types[TypedMessage.domainType] ?? usual == usual
    if isUsual { types[TypedMessage.domainType] = usual }
    primaryType = try TypedMessage.primaryType(stated: file.values["primaryType"], among: types)
    wholeType = try types.spelling(of: primaryType)
    let domain = try types.read(domainJSON, asStruct: TypedMessage.domainType, place: "the domain")
    let message = try types.read(body, asStruct: primaryType, place: "the message")
    (self.types, self.domain, fields) = (types, domain.fields, message.fields)
    hashes = MessageHashes(domain: domain.hash, message: message.hash)
    differences =
      (isUsual ? [] : ["ethers and eth-account do not take the domain's type from the file"])
      + (types.hasRoundedNumber ? [JSONValue.roundingDifference] : [])
      + (types.hasWrongChecksum ? ["ethers refuses an address whose checksum is wrong"] : [])
  }

  private static func primaryType(stated: JSONValue?, among types: MessageTypes) throws(Ambiguous)
    -> String
  {
    let candidates = stated.map { [$0.ascii ?? ""] } ?? types.roots
    let names = candidates.filter { $0 != domainType && types[$0] != nil }
    guard names.count == 1 else {
      let written = stated?.ascii.flatMap { $0.isIdentifier ? ", '\($0)'," : nil }
      throw Ambiguous(
        "its 'primaryType'\(written ?? "") is none of its types, or is missing and not clear")
    }
    return names[0]
  }
}
