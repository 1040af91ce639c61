import Foundation
import JSONOutput
import Sodium
import TestSupport

@testable import Transaction

let sharedFolder = projectRoot + "/../shared/"
let hasSharedFiles = FileManager.default.fileExists(atPath: sharedFolder + "accounts")

func caseFile(_ name: String) throws -> [UInt8] {
  Array(try Data(contentsOf: URL(fileURLWithPath: projectRoot + "/Tests/Fixtures/cases/" + name)))
}

func sharedFile(_ name: String) throws -> [UInt8] {
  Array(try Data(contentsOf: URL(fileURLWithPath: sharedFolder + name)))
}

func hex(_ text: String) -> [UInt8] { [UInt8](hex: text.utf8) ?? [] }

extension AccountFile {
  init(text: String) throws { try self.init(Array(text.utf8)) }

  func addresses(change: Bool = false, count: Int = 1) -> [String] {
    accounts.flatMap {
      $0.addresses(forChange: change, at: 0..<count, on: isMainnet == false ? .testnet : .mainnet)
        ?? []
    }.map(\.address)
  }
}

extension Preview {
  init(
    _ bytes: [UInt8], network: Network = .mainnet, accounts: AccountFile? = nil,
    for audience: Audience = Audience()
  ) throws {
    try self.init(
      TransactionFile(bytes, knowing: OwnerFacts(network: network, accounts: accounts)),
      for: audience)
  }

  /// A field of `transaction` in the JSON output.
  subscript(field: String) -> JSON? { fields["transaction"]?[field] }

  var codes: String { warnings.map(\.code.rawValue).joined(separator: " ") }
  var noteCodes: String { notes.map(\.code.rawValue).joined(separator: " ") }
  /// On one line, with single spaces.
  var words: String {
    rows(width: 100_000).flatMap { $0.split(separator: " ") }.joined(separator: " ")
  }
  var change: [String?] { self["outputs"]?.items.map { $0["change"]?.string } ?? [] }
}

extension JSON {
  var string: String? { text }
}
