import Foundation
import JSONOutput
import Sodium
import TestSupport
import Testing

@testable import Transaction

private let folder = sharedFolder + "transactions/"

private func load<Value>(_ name: String) throws -> Value {
  let data = try Data(contentsOf: URL(fileURLWithPath: folder + name + ".json"))
  return try #require(try JSONSerialization.jsonObject(with: data) as? Value)
}

private func bytes(_ hex: Any?) throws -> [UInt8] {
  let text = try #require(hex as? String)
  return try #require([UInt8](hex: text.utf8.dropFirst(text.hasPrefix("0x") ? 2 : 0)))
}

/// An item as nested arrays of hexadecimal strings.
private func tree(_ item: RLP) throws -> String {
  guard item.isList else { return Array(item.payload).hex }
  var items: [String] = []
  try item.forEachItem { items.append(try tree($0)) }
  return "\(items)"
}

/// The same for a vector's input, in which `#` starts a long decimal.
private func tree(of input: Any) throws -> String {
  if let list = input as? [Any] { return "\(try list.map(tree(of:)))" }
  guard let text = input as? String else { return BigNumber(try #require(input as? Int)).bytes.hex }
  guard text.hasPrefix("#") else { return Array(text.utf8).hex }
  let number = text.dropFirst().reduce(BigNumber(0)) {
    $0 * BigNumber(10) + BigNumber($1.wholeNumberValue ?? 0)
  }
  return number.bytes.hex
}

@Suite(
  .enabled(if: FileManager.default.fileExists(atPath: folder), "the published vectors are absent"))
struct PublishedVectors {
  @Test(arguments: [("bip174", 44), ("bip370", 48), ("bip371", 17)])
  func psbts(name: String, count: Int) throws {
    let vectors: [[String: Any]] = try load(name)
    #expect(vectors.count == count)
    for vector in vectors {
      let text = try #require(vector["base64"] as? String)
      let preview = try Preview(text: text)
      let place = Comment(rawValue: "\(vector["case"] ?? text): \(preview.warnings)")
      if preview.kind != "psbt" {
        #expect(!text.hasPrefix("cHNidP"), place)
        #expect(vector["expect"] as? String == "invalid", place)
      } else if preview.codes == "malformed" {
        #expect(vector["expect"] as? String != "valid", place)
      } else {
        #expect(vector["expect"] as? String == "valid", place)
        if let locktime = vector["locktime"] as? Int {
          #expect(preview["locktime"] == .number(locktime), place)
        }
      }
    }
  }

  @Test func ethersTransactions() throws {
    let vectors: [[String: Any]] = try load("ethers-transactions")
    #expect(vectors.count == 200)
    let forms = [("Legacy", 0), ("Eip155", 0), ("Berlin", 1), ("London", 2), ("Cancun", 3)]
    for vector in vectors {
      let fields = try #require(vector["transaction"] as? [String: Any])
      let number = { (name: String) in BigNumber(text: "\(fields[name] ?? 0)") ?? BigNumber(0) }
      for (form, type) in forms {
        guard let text = vector["unsigned" + form] as? String, !text.isEmpty else { continue }
        let place = Comment(rawValue: "\(vector["name"] ?? "") \(form)")
        let read = try #require(EthereumTransaction(unsignedRLP: try bytes(text)), place)
        #expect(read.type == type, place)
        #expect(read.to?.text == fields["to"] as? String, place)
        #expect(read.nonce == number("nonce"), place)
        #expect(read.value == number("value"), place)
        #expect(
          try read.data == bytes(fields["data"] ?? ""),
          place
        )
        #expect(
          read.fee.gasLimit == number("gasLimit"),
          place
        )
        #expect(read.fee.price == number(type < 2 ? "gasPrice" : "maxFeePerGas"), place)
        #expect(
          read.chainID ?? BigNumber(0) == (form == "Legacy" ? BigNumber(0) : number("chainId")),
          place)
      }
    }
  }

  @Test func rlp() throws {
    let (valid, invalid): ([String: [String: Any]], [String: [String: Any]]) = (
      try load("rlp-valid"), try load("rlp-invalid")
    )
    #expect(valid.count == 28)
    #expect(invalid.count == 26)
    for (name, vector) in valid {
      #expect(
        try tree(try RLP(whole: bytes(vector["out"])[...])) == tree(of: vector["in"] ?? ""),
        "\(name)")
    }
    for (name, vector) in invalid {
      let encoded = try bytes(vector["out"])
      #expect(throws: Malformed.self, "\(name)") { try tree(try RLP(whole: encoded[...])) }
    }
  }
}
