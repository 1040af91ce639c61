import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Sodium
import Terminal
import Transaction
import Wallet

extension Option {
  fileprivate static let strict: Option = Option(
    "--strict", "Refuse a transaction that has any warning.")
  fileprivate static let full: Option = Option(
    "--full", "Show all of a long text, and of a call's data.")
  static let expect: Option = Option(
    "--expect", value: "KIND",
    "Refuse any other file: psbt, ethereum, typed-data or text. May be repeated.",
    .choices(Expectation.allCases.map(\.rawValue)))
}

extension [Option] {
  /// For commands that show a transaction.
  static let previewing: [Option] = [.expect, .account, .network, .abi, .tokens, .strict, .full]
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
  /// Whether a person will page through it, and type the PIN.
  private let isTyped: Bool
  private let context: Context

  init(reading path: String, handover: Use.Handover = .noCommand, in context: Context) throws {
    self.context = context
    let readers = [path] + [.account, .abi, .tokens, .pinFile].flatMap(context.invocation.values)
    guard readers.count(where: { Descriptor.number(in: $0) == 0 }) <= 1 else {
      throw UsageError("The transaction, the PIN and the other files cannot share standard input.")
    }
    let knowledge = try context.input.knowledge()
    let source = try context.input.open(path, name: "the transaction")
    let bytes = Array(
      try Input.limited("The transaction", to: TransactionFile.sizeLimit, source.readToEnd))
    guard !bytes.isEmpty else {
      throw Report(.badInput, "The transaction is empty.", hint: "Check the command that made it.")
    }
    file = TransactionFile(bytes, knowing: knowledge)
    isTyped = context.invocation.accepts(.pinFile) && context.input.asksOnTerminal(for: .pinFile)
    let use = Use(
      expected: context.invocation.values(.expect).compactMap(Expectation.init), handover: handover,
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
      let expected = context.invocation.values(.expect).joined(separator: " or ")
      return Report(
        outcome: .badInput,
        message: "The file is \(surprise), and --expect takes only \(expected).",
        hint: "Check the command that made it.", fields: preview.fields)
    }
    guard context.invocation.has(.strict), !preview.objections.isEmpty else { return nil }
    let codes = preview.objections.map(\.code.rawValue).joined(separator: ", ")
    return Report(
      outcome: .badInput,
      message: "The transaction has warnings, which --strict refuses: \(codes).",
      hint: "Read them in the preview.", fields: preview.fields)
  }

  /// Shows the transaction, and then has the PIN checked. Whoever types the PIN has seen all of it,
  /// and has typed `yes` past any warning. `purpose` stands beside the pad too.
  func unlock(purpose: [String] = []) throws -> Unlocked {
    let standardError = context.surroundings.standardError
    // The pager writes to the terminal itself, so only a log needs this copy then.
    if !isTyped || refusal != nil || !standardError.isTerminal {
      try standardError.write(preview.text(for: standardError))
    }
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
