import Foundation
import JSONOutput
import Sodium
import Testing

@testable import Transaction

private func vectors(_ name: String, count: Int) throws -> [[String: Any]] {
  let data = Data(try sharedFile("ethereum/\(name).json"))
  let all = try #require(try JSONSerialization.jsonObject(with: data) as? [[String: Any]])
  #expect(all.count == count)
  return all
}

/// For strings and lists of them.
private func json(_ value: Any?) -> JSON {
  (value as? [Any]).map { .list($0.map(json)) } ?? .text(value as? String)
}

@Suite(.enabled(if: hasSharedFiles, "the published vectors are absent"))
struct PublishedEthereumVectors {
  @Test(arguments: [("ethers-typed-data", 65), ("real-messages", 67)])
  func messages(name: String, count: Int) throws {
    for vector in try vectors(name, count: count) {
      let preview = try Preview(Array(try JSONSerialization.data(withJSONObject: vector["file"]!)))
      for hash in ["domain_hash", "message_hash", "signing_hash"] where vector[hash] != nil {
        #expect(
          preview["typed_data"]?[hash] == json(vector[hash]),
          "\(vector["name"]!): \(preview.warnings)")
      }
    }
  }

  @Test func encodings() throws {
    for vector in try vectors("ethers-abi", count: 472) {
      let function = ABIFunction(builtIn: "f(\(vector["type"]!))")
      let data = function.selector.hex + "\(vector["encoded"]!)".dropFirst(2)
      let preview = try Preview(
        text: Eth.transaction(to: Eth.bob, data), abi: function.signature)
      #expect(preview["call"]?["arguments"] == .list([json(vector["value"])]), "\(vector["type"]!)")
    }
  }

  @Test func calls() throws {
    for vector in try vectors("real-calls", count: 183) {
      let preview = try Preview(text: "\(vector["unsigned"]!)", abi: "\(vector["signature"]!)")
      let place = Comment(rawValue: "\(vector["name"]!) \(vector["signature"]!)")
      #expect(preview["call"]?["arguments"] == json(vector["arguments"]), place)
      #expect(
        preview.noteCodes.contains("trailing-data") == (vector["trailing_bytes"] as? Int != 0),
        place
      )
    }
  }

  @Test func safeLibraries() throws {
    for vector in try vectors("safe-contracts", count: 12) {
      for address in try #require(vector["addresses"] as? [String]) {
        let library = SafeLibrary(at: EthereumAddress(stringLiteral: address))
        #expect(library?.rawValue == vector["contract"] as? String)
      }
    }
  }
}
