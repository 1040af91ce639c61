import Coding
import Sodium

/// The one program that `pinctl sign` gives a secret to, with the owner's rules for it.
package struct Signer: Equatable, Sendable {
  /// How a command gets its secret.
  package enum Delivery: Equatable, Sendable {
    /// As a file, whose path takes the place of this word.
    case file(placeholder: String)
    case standardInput
    case variable(String)
  }

  /// A command of the owner's own.
  package struct Command: Equatable, Sendable {
    package var arguments: [[UInt8]]
    package var delivery: Delivery
    /// Where it runs.
    package var folder: String

    package init(arguments: [[UInt8]], delivery: Delivery, folder: String) {
      self.arguments = arguments
      self.delivery = delivery
      self.folder = folder
    }
  }

  /// The arguments of a built-in one are not stored, so that a later release can mend them. Paths are
  /// absolute.
  package enum Kind: Equatable, Sendable {
    case command(Command)
    case electrum(wallet: String)
    /// The address is empty until the password has been tried.
    case keystore(path: String, address: String)
  }

  /// The contents of `--network`, `--account`, `--abi` and `--tokens`.
  package struct OwnerFiles: Equatable, Sendable {
    package var network: String?
    package var account: [UInt8]?
    package var abis: [[UInt8]] = []
    package var tokenLists: [[UInt8]] = []

    package init() {}
  }

  package struct Rules: Equatable, Sendable {
    /// The kinds of `--expect`. Empty if any file will do, which no signer allows.
    package var expected: [String] = []
    /// A signer of version 1.2 could be set without `--expect`, and then has all kinds.
    package var namesNoKind: Bool = false
    /// The codes of `--allow`.
    package var allowedWarnings: [String] = []
    /// Those of `--allow-call`, each as `CHAIN:ADDRESS`.
    package var allowedCalls: [String] = []
    package var isStrict: Bool = false
    /// In decimal.
    package var chainIDs: [String] = []
    package var paysOnlyPayees: Bool = false
    package var maxAmount: Amounts = [:]
    package var maxPerDay: Amounts = [:]
    package var isLocked: Bool = false

    package init() {}

    package var hasLimit: Bool { !maxAmount.isEmpty || !maxPerDay.isEmpty }
  }

  /// That of its secret.
  package let name: String
  /// An absolute path.
  package var program: String
  package var kind: Kind
  /// Its `HOME`, as it was when the program was named.
  package var home: String
  package var ownerFiles: OwnerFiles = OwnerFiles()
  package var rules: Rules = Rules()

  package init(name: String, program: String, kind: Kind, home: String) {
    self.name = name
    self.program = program
    self.kind = kind
    self.home = home
  }
}

/// A decimal number for each symbol, such as "0.05" for "BTC".
package typealias Amounts = [String: String]

extension Signer {
  /// In version 1 of the rulebook, each signer is a command, and ends after its lock.
  init(from reader: inout Reader, version: Int) throws {
    (name, program) = (try reader.text(), try reader.text())
    kind =
      switch version >= 2 ? try reader.number(size: 1, in: 0...2) : 0 {
      case 0: .command(try Command(from: &reader))
      case 1: .electrum(wallet: try reader.text())
      default: .keystore(path: try reader.text(), address: try reader.text())
      }
    home = try reader.text()
    rules.expected = try reader.list { try $0.text() }
    ownerFiles.network = try reader.flag() ? try reader.text() : nil
    ownerFiles.account = try reader.flag() ? try reader.sizedBytes() : nil
    ownerFiles.abis = try reader.list { try $0.sizedBytes() }
    ownerFiles.tokenLists = try reader.list { try $0.sizedBytes() }
    rules.isStrict = try reader.flag()
    rules.chainIDs = try reader.list { try $0.text() }
    rules.paysOnlyPayees = try reader.flag()
    (rules.maxAmount, rules.maxPerDay) = (try reader.amounts(), try reader.amounts())
    rules.isLocked = try reader.flag()
    rules.namesNoKind = version >= 2 ? try reader.flag() : rules.expected.count == 4
    rules.allowedWarnings = version >= 2 ? try reader.list { try $0.text() } : []
    rules.allowedCalls = version >= 2 ? try reader.list { try $0.text() } : []
  }

  func write(to writer: Writer) {
    writer.text(name)
    writer.text(program)
    switch kind {
    case .command(let command):
      writer.number(0, size: 1)
      command.write(to: writer)
    case .electrum(let wallet):
      writer.number(1, size: 1)
      writer.text(wallet)
    case .keystore(let path, let address):
      writer.number(2, size: 1)
      for text in [path, address] { writer.text(text) }
    }
    writer.text(home)
    writer.list(rules.expected, writer.text)
    writer.flag(ownerFiles.network != nil)
    ownerFiles.network.map(writer.text)
    writer.flag(ownerFiles.account != nil)
    ownerFiles.account.map(writer.sized)
    writer.list(ownerFiles.abis, writer.sized)
    writer.list(ownerFiles.tokenLists, writer.sized)
    writer.flag(rules.isStrict)
    writer.list(rules.chainIDs, writer.text)
    writer.flag(rules.paysOnlyPayees)
    writer.amounts(rules.maxAmount)
    writer.amounts(rules.maxPerDay)
    writer.flag(rules.isLocked)
    writer.flag(rules.namesNoKind)
    writer.list(rules.allowedWarnings, writer.text)
    writer.list(rules.allowedCalls, writer.text)
  }
}

extension Signer.Command {
  fileprivate init(from reader: inout Reader) throws {
    arguments = try reader.list { try $0.sizedBytes() }
    let (way, word) = (try reader.number(size: 1, in: 0...2), try reader.text())
    delivery = [.file(placeholder: word), .standardInput, .variable(word)][way]
    folder = try reader.text()
  }

  fileprivate func write(to writer: Writer) {
    writer.list(arguments, writer.sized)
    let (way, word): (Int, String) =
      switch delivery {
      case .file(let placeholder): (0, placeholder)
      case .standardInput: (1, "")
      case .variable(let name): (2, name)
      }
    writer.number(way, size: 1)
    for text in [word, folder] { writer.text(text) }
  }
}

extension Writer {
  func amounts(_ amounts: Amounts) {
    list(amounts.sorted { $0.key < $1.key }) {
      text($0.key)
      text($0.value)
    }
  }
}

extension Reader {
  mutating func amounts() throws -> Amounts {
    Dictionary(try list { (try $0.text(), try $0.text()) }) { $1 }
  }
}
