import Coding
import Sodium

/// An address that the owner has checked.
package struct Payee: Equatable, Sendable {
  package let name: String
  /// As a preview spells it.
  package let address: String

  package init(name: String, address: String) {
    self.name = name
    self.address = address
  }

  package var isEthereum: Bool { address.hasPrefix("0x") }
}

/// A wallet's signers and payees. The true one lies in `secrets`, under the same seal as their names,
/// so that no secret can be parted from its lock.
package struct Rulebook: Equatable, Sendable {
  package enum Failure: Error, Equatable {
    case unknownSigner, unknownPayee, payeeNameTaken, full
    case addressTaken(byPayee: String)
  }

  package static let payeeLimit: Int = 5000
  package static let sizeLimit: Int = 8 << 20

  /// Both in the order of their names.
  package private(set) var signers: [Signer] = []
  package private(set) var payees: [Payee] = []

  package init() {}

  package var isEmpty: Bool { signers.isEmpty && payees.isEmpty }
  package var lockedNames: [String] { signers.filter(\.rules.isLocked).map(\.name) }
  /// Those that need a `SpendingRecord`.
  package var namesWithDailyLimit: [String] {
    signers.filter { !$0.rules.maxPerDay.isEmpty }.map(\.name)
  }

  package subscript(signer name: String) -> Signer? { signers.first { $0.name == name } }

  package mutating func set(_ signer: Signer) throws(Failure) {
    signers = (signers.filter { $0.name != signer.name } + [signer]).sorted { $0.name < $1.name }
    guard stored.count <= Rulebook.sizeLimit else { throw .full }
  }

  package mutating func removeSigner(_ name: String) throws(Failure) {
    guard self[signer: name] != nil else { throw .unknownSigner }
    signers.removeAll { $0.name == name }
  }

  package mutating func add(_ payee: Payee) throws(Failure) {
    guard !payees.contains(where: { $0.name == payee.name }) else { throw .payeeNameTaken }
    if let other = payees.first(where: { $0.address == payee.address }) {
      throw .addressTaken(byPayee: other.name)
    }
    payees.insert(payee, at: payees.firstIndex { $0.name > payee.name } ?? payees.count)
    guard payees.count <= Rulebook.payeeLimit, stored.count <= Rulebook.sizeLimit else {
      throw .full
    }
  }

  package mutating func removePayee(_ name: String) throws(Failure) {
    guard payees.contains(where: { $0.name == name }) else { throw .unknownPayee }
    payees.removeAll { $0.name == name }
  }

  /// No bytes for an empty one.
  package var stored: SecretBytes {
    Writer { writer in
      guard !isEmpty else { return }
      writer.list(signers) { $0.write(to: writer) }
      writer.list(payees) {
        writer.text($0.name)
        writer.text($0.address)
      }
    }.bytes
  }

  init(stored: Slice<SecretBytes>, version: Int) throws {
    guard !stored.isEmpty else { return }
    (signers, payees) = try Reader.whole(stored) { reader in
      (
        try reader.list { try Signer(from: &$0, version: version) },
        try reader.list { Payee(name: try $0.text(), address: try $0.text()) }
      )
    }
  }
}
