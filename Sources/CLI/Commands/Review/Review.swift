import CommandLineKit
import PlainText
import Platform
import Rules
import Sodium
import Transaction
import Wallet
import WalletFormats

extension Option {
  static let refuseWarnings: Option = Option(
    "--strict", "Refuse a transaction that has a warning, even from a person.")
  static let allow: Option = Option(
    "--allow", value: "CODE", "Let this warning pass. May be repeated.")
  static let full: Option = Option(
    "--full", "Show all of a call's data, and of a long text.")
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
struct Review {
  let preview: Preview
  private let context: Context

  /// `payees` is nil if they cannot be read.
  init(
    reading path: String, ownerFiles: Signer.OwnerFiles, payees: [Payee]?, for audience: Audience,
    allowedCalls: [String] = [], highestUsedIndex: Int = 0, in context: Context
  ) throws {
    self.context = context
    var facts = try OwnerFacts(ownerFiles)
    facts.payees = payees.map { PayeeBook($0.map { ($0.name, $0.address) }) } ?? .unknown
    (facts.allowedCalls, facts.highestUsedIndex) = (
      try allowedCalls.map { try CallTarget($0) }, highestUsedIndex
    )
    let source = try context.input.open(path, name: "the transaction")
    let bytes = Array(
      try Input.limited("The transaction", to: TransactionFile.sizeLimit, source.readToEnd))
    guard !bytes.isEmpty else {
      throw Report(
        because: .badFile, "The transaction is empty.", hint: "Check the command that made it.")
    }
    do {
      preview = try Preview(TransactionFile(bytes, knowing: facts), for: audience)
    } catch let error as PastLimit {
      throw Report(
        because: .pastLimit, "The transaction has \(error.excess), which is past pinctl's limit.",
        hint: "No real one has so many. Check the command that made it.")
    }
  }

  /// For a log, and for whoever wonders why it is refused.
  func print() throws {
    let standardError = context.surroundings.standardError
    try standardError.write(preview.text(for: standardError))
  }

  /// Shows the transaction, does as the judge has decided, and then has the PIN checked. Whoever types
  /// the PIN has seen all of it. `purpose` stands beside the pad too. It throws the judge's `Refusal`.
  func carryOut(_ decision: Judge.Decision, under rulebook: Rulebook, purpose: String) throws -> (
    consent: Consent, unlocked: Unlocked
  ) {
    let warnings: [Caution.Code]
    switch decision {
    case .refuse(let refusal):
      try print()
      throw refusal
    case .ask(let codes, _): warnings = codes
    case .goOn: warnings = []
    }
    // The pager writes to the terminal itself, so only a log needs this copy then.
    if context.input.reader != .person || context.input.asksInDialogue
      || !context.surroundings.standardError.isTerminal
    {
      try print()
    }

    let subject = Subject(
      lines: preview.summary + [purpose],
      transaction: Subject.Transaction(
        preview: preview, warningCount: preview.warnings.count { warnings.contains($0.code) }))
    do {
      // The PIN's file may have turned from a terminal into a file since the judge was asked.
      let given = try context.input.currentPin()
      guard warnings.isEmpty || given == nil else { throw Subject.Transaction.notApproved }
      let unlocked = try context.unlocker.unlock(given, for: subject)
      return (Consent(to: preview, under: rulebook, hasTypedYes: !warnings.isEmpty), unlocked)
    } catch {
      var report = context.wording.describe(error)
      report.fields.merge(preview.fields) { own, _ in own }
      throw report
    }
  }
}

extension Input {
  /// Only whoever types the PIN can be asked about a warning.
  var reader: Audience.Reader { asksPerson ? .person : .script }
}

extension Invocation {
  /// Those of `inspect` and `confirm`, which store none.
  func rulesForOneFile() throws(UsageError) -> Signer.Rules {
    var rules = Signer.Rules()
    (rules.expected, rules.isStrict) = (expectedKinds, has(.refuseWarnings))
    rules.allowedWarnings = try allowedWarnings()
    return rules
  }

  var expectedKinds: [String] {
    Expectation.allCases.map(\.rawValue).filter(values(.expect).contains)
  }

  func allowedWarnings() throws(UsageError) -> [String] {
    let codes = Caution.Code.allCases.filter(\.canBeAllowed).map(\.rawValue).sorted()
    guard values(.allow).allSatisfy(codes.contains) else {
      throw UsageError(
        "--allow takes one warning, and never malformed or ambiguous: \(codes.joined(separator: ", "))."
      )
    }
    return codes.filter(values(.allow).contains)
  }

  func refuseSharedInput(with paths: [String]) throws {
    let readers = paths + [.account, .abi, .tokens, .pinFile, .seedFile].flatMap(values)
    guard readers.count(where: { Descriptor.number(in: $0) == 0 }) <= 1 else {
      throw UsageError("The transaction, the PIN and the other files cannot share standard input.")
    }
  }
}
