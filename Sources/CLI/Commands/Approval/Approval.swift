import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Sodium
import Terminal
import Transaction
import Wallet
import WalletFormats

extension Option {
  static let refuseWarnings: Option = Option(
    "--strict", "Refuse a transaction that has any warning.")
  fileprivate static let full: Option = Option(
    "--full", "Show all of a long text, and of a call's data.")
  static let expect: Option = Option(
    "--expect", value: "KIND",
    "Refuse any other file: psbt, ethereum, typed-data or text. May be repeated.",
    .choices(Expectation.allCases.map(\.rawValue)))
}

extension [Option] {
  /// What a transaction is read by.
  static let reading: [Option] = [.expect, .account, .network, .abi, .tokens]
  /// For commands that show a transaction.
  static let previewing: [Option] = reading + [.refuseWarnings, .full]
}

extension Argument {
  static let transactionFile: Argument = Argument(
    "FILE", "The transaction, up to 16 MiB, or - for standard input.", .file)
}

/// A transaction on its way to being approved. The file is read once, so that what is shown is what
/// gets signed or handed on.
struct Approval {
  let file: TransactionFile
  let preview: Preview
  private let terms: Terms
  /// Whether a person will page through it, and type the PIN.
  private let isTyped: Bool
  private let context: Context

  /// What it is read by: options, or what a signer has stored.
  struct Terms {
    let references: Signer.References
    let expected: [String]
    let payees: [Payee]
  }

  /// By the command's options, and the payees of the wallet if there is one.
  init(
    reading path: String, handover: Use.Handover = .noCommand, for wallet: Wallet?,
    in context: Context
  ) throws {
    try context.invocation.refuseSharedInput(with: [path])
    let terms = Terms(
      references: try context.input.references(), expected: context.invocation.values(.expect),
      payees: wallet?.rulebookCopy()?.rulebook.payees ?? [])
    try self.init(reading: path, handover: handover, on: terms, in: context)
  }

  init(reading path: String, handover: Use.Handover, on terms: Terms, in context: Context) throws {
    (self.terms, self.context) = (terms, context)
    var knowledge = try Knowledge(terms.references)
    knowledge.payees = PayeeBook(terms.payees.map { ($0.name, $0.address) })
    let source = try context.input.open(path, name: "the transaction")
    let bytes = Array(
      try Input.limited("The transaction", to: TransactionFile.sizeLimit, source.readToEnd))
    guard !bytes.isEmpty else {
      throw Report(.badInput, "The transaction is empty.", hint: "Check the command that made it.")
    }
    file = TransactionFile(bytes, knowing: knowledge)
    isTyped = context.invocation.accepts(.pinFile) && context.input.asksOnTerminal(for: .pinFile)
    let use = Use(
      expected: terms.expected.compactMap(Expectation.init), handover: handover,
      isTyped: isTyped, isFull: context.invocation.has(.full))
    do {
      preview = try Preview(file, for: use)
    } catch let error as PastLimit {
      throw Report(
        .badInput, "The transaction has \(error.excess), which is past pinctl's limit.",
        hint: "No real one has so many. Check the command that made it.")
    }
  }

  /// What `--expect` or `--strict` makes of the preview, if it refuses it.
  var refusal: Report? {
    if let surprise = preview.surprise {
      let expected = terms.expected.joined(separator: " or ")
      return Report(
        outcome: .badInput,
        message: "The file is \(surprise), and --expect takes only \(expected).",
        hint: "Check the command that made it.", fields: preview.fields)
    }
    guard context.invocation.has(.refuseWarnings), !preview.objections.isEmpty else { return nil }
    let codes = preview.objections.map(\.code.rawValue).joined(separator: ", ")
    return Report(
      outcome: .badInput,
      message: "The transaction has warnings, which --strict refuses: \(codes).",
      hint: "Read them in the preview.", fields: preview.fields)
  }

  /// For the gate, once the PIN is given.
  func approved() throws -> Approved {
    let fields = try JSON.object(preview.historyFields).encoded()
    return Approved(Event.Detail(preview.historyDetail, fields: fields), payees: terms.payees)
  }

  /// For a log, and for whoever wonders why it is refused.
  func print() throws {
    let standardError = context.surroundings.standardError
    try standardError.write(preview.text(for: standardError))
  }

  /// Shows the transaction, and then has the PIN checked. Whoever types the PIN has seen all of it,
  /// and has typed `yes` past any warning. `purpose` stands beside the pad too.
  func unlock(purpose: [String] = []) throws -> Unlocked {
    // The pager writes to the terminal itself, so only a log needs this copy then.
    if !isTyped || refusal != nil || !context.surroundings.standardError.isTerminal { try print() }
    if let refusal { throw refusal }

    do {
      let given = try context.input.pinLine(.pinFile)
      let subject = Subject(lines: preview.summary + purpose) { terminal, promptRows in
        try Approval.present(preview, on: terminal, promptRows: promptRows)
      }
      return try context.unlocker.unlock(given, for: subject)
    } catch {
      var report = context.wording.describe(error)
      report.fields.merge(preview.fields) { own, _ in own }
      throw report
    }
  }

  private static func present(_ preview: Preview, on terminal: Terminal, promptRows: Int) throws {
    guard !preview.warnings.isEmpty else {
      return try terminal.page(reserving: promptRows, preview.rows)
    }
    let question = "Type yes to go on despite \(counted(preview.warnings.count, "warning")): "
    try terminal.page(reserving: terminal.rowCount(of: question + "yes"), preview.rows)
    guard try terminal.askForYes(question) else {
      throw Report(
        .badInput, "Not approved: that takes the whole word yes.",
        hint: "Nothing was signed, and no attempt was counted.")
    }
  }
}

extension Invocation {
  func refuseSharedInput(with paths: [String]) throws {
    let readers = paths + [.account, .abi, .tokens, .pinFile, .seedFile].flatMap(values)
    guard readers.count(where: { Descriptor.number(in: $0) == 0 }) <= 1 else {
      throw UsageError("The transaction, the PIN and the other files cannot share standard input.")
    }
  }
}
