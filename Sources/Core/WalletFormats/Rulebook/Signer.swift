import Coding
import Sodium

/// The one command that `pinctl sign` gives a secret to, with the owner's rules for it.
package struct Signer: Equatable, Sendable {
  /// How a command gets its secret.
  package enum Delivery: Equatable, Sendable {
    /// As a file, whose path takes the place of this word.
    case file(placeholder: String)
    case standardInput
    case variable(String)
  }

  /// The contents of `--network`, `--account`, `--abi` and `--tokens`.
  package struct References: Equatable, Sendable {
    package var network: String?
    package var account: [UInt8]?
    package var abis: [[UInt8]] = []
    package var tokenLists: [[UInt8]] = []

    package init() {}
  }

  package struct Rules: Equatable, Sendable {
    package var isStrict: Bool = false
    /// In decimal. Empty if any will do.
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
  package let program: String
  package let arguments: [[UInt8]]
  package let delivery: Delivery
  /// Where it runs, and its `HOME`. Both are as they were when it was set.
  package let folder: String
  package let home: String
  /// The kinds of `--expect`.
  package var expected: [String] = []
  package var references: References = References()
  package var rules: Rules = Rules()

  package init(
    name: String, program: String, arguments: [[UInt8]], delivery: Delivery, folder: String,
    home: String
  ) {
    self.name = name
    self.program = program
    self.arguments = arguments
    self.delivery = delivery
    self.folder = folder
    self.home = home
  }

  /// Whether it takes a kind of file that can pay this address.
  func canPay(_ payee: Payee) -> Bool {
    expected.contains { payee.isEthereum ? $0 == "ethereum" || $0 == "typed-data" : $0 == "psbt" }
  }
}

/// A decimal number for each symbol, such as "0.05" for "BTC".
package typealias Amounts = [String: String]

extension Signer {
  init(from reader: inout Reader) throws {
    (name, program) = (try reader.text(), try reader.text())
    arguments = try reader.list { try $0.sizedBytes() }
    let (way, word) = (try reader.number(size: 1, in: 0...2), try reader.text())
    delivery = [.file(placeholder: word), .standardInput, .variable(word)][way]
    (folder, home) = (try reader.text(), try reader.text())
    expected = try reader.list { try $0.text() }
    references.network = try reader.flag() ? try reader.text() : nil
    references.account = try reader.flag() ? try reader.sizedBytes() : nil
    references.abis = try reader.list { try $0.sizedBytes() }
    references.tokenLists = try reader.list { try $0.sizedBytes() }
    rules.isStrict = try reader.flag()
    rules.chainIDs = try reader.list { try $0.text() }
    rules.paysOnlyPayees = try reader.flag()
    (rules.maxAmount, rules.maxPerDay) = (try reader.amounts(), try reader.amounts())
    rules.isLocked = try reader.flag()
  }

  func write(to writer: Writer) {
    writer.text(name)
    writer.text(program)
    writer.list(arguments, writer.sized)
    let (way, word): (Int, String) =
      switch delivery {
      case .file(let placeholder): (0, placeholder)
      case .standardInput: (1, "")
      case .variable(let name): (2, name)
      }
    writer.number(way, size: 1)
    for text in [word, folder, home] { writer.text(text) }
    writer.list(expected, writer.text)
    writer.flag(references.network != nil)
    references.network.map(writer.text)
    writer.flag(references.account != nil)
    references.account.map(writer.sized)
    writer.list(references.abis, writer.sized)
    writer.list(references.tokenLists, writer.sized)
    writer.flag(rules.isStrict)
    writer.list(rules.chainIDs, writer.text)
    writer.flag(rules.paysOnlyPayees)
    writer.amounts(rules.maxAmount)
    writer.amounts(rules.maxPerDay)
    writer.flag(rules.isLocked)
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
