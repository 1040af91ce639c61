import CommandLineKit
import PlainText
import Platform
import Rules
import Sodium
import Transaction
import Wallet
import WalletFormats

extension Option {
  fileprivate static let memo: Option = Option(
    "--memo", value: "TEXT", "Keep this beside it in 'pinctl payments'.")
}

extension Subcommand {
  static let sign: Subcommand = Subcommand(
    "sign", "Show a transaction, check the PIN, and print it signed.",
    details: """
      It goes by what 'signer set' has stored, and no option changes that. A warning takes a typed \
      yes, and refuses a script. It exits with the signer's status, and with 125 if pinctl refuses or fails.
      """,
    arguments: [.secretName, .transactionFile],
    options: [.memo] + .unlocking + [Option.statusFD].rare(),
    example: "pinctl sign electrum payment.psbt", failureStatus: 125, run: SignCommand.init
  ).advising(
    "Rules are stored: give it to 'pinctl signer set NAME'.",
    for: ([Option].reading + .rules).map(\.name))
}

private struct SignCommand: Runnable {
  let name: String
  let path: String
  let memo: String?

  init(_ line: Invocation) throws {
    (name, path) = (try line.secretName(), line.arguments[1])
    try line.refuseSharedInput(with: [path])
    memo = line.value(.memo)
    guard memo?.utf8.count ?? 0 <= LedgerRow.memoLimit else {
      throw UsageError("--memo takes up to \(LedgerRow.memoLimit) bytes.")
    }
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    var copy = Rulebooks(of: wallet).copy()
    let rulebook = try copy?.rulebook ?? context.renewRulebookCopy()
    copy = copy ?? Rulebooks(of: wallet).copy()
    guard let signer = rulebook[signer: name] else { throw Rulebook.Failure.unknownSigner }
    let program = try signer.findProgram()
    try Payments(of: wallet).refuseIfFull()

    let reader = context.input.reader
    let isOwnSigner = Path.isSameFile(signer.program, try KeystoreSigner.ownProgram())
    let review = try Review(
      reading: path, ownerFiles: signer.ownerFiles, payees: rulebook.payees,
      for: signer.audience(by: reader, isOwnSigner: isOwnSigner),
      allowedCalls: signer.rules.allowedCalls,
      highestUsedIndex: copy.map { Rulebooks(of: wallet).highestIndex(of: signer, in: $0) } ?? 0,
      in: context)
    // The gate judges again, by the true rules and record.
    let spent = copy.flatMap { Rulebooks(of: wallet).spent(by: signer, in: $0) } ?? []
    let decision = Judge.decide(
      on: review.preview, under: signer.rules, hasPerson: reader == .person, spent: spent)
    if case .refuse(let reason) = decision {
      let refusal = SignerRefusal(of: name, reason)
      if let copy { Events(of: wallet).record(refusal, by: copy) }
      try review.print()
      throw refusal
    }
    try program.check(review.preview)
    let (exclusion, digest) = (Exclusion(of: review.preview.outflow), review.preview.file.digest)
    let isReplacement = spent.contains { $0.digest != digest && $0.exclusion.excludes(exclusion) }
    let remark =
      isReplacement
      ? " It replaces a payment of the last 24 hours: only one of them can be paid." : ""

    var (consent, unlocked) = try review.carryOut(
      decision, under: rulebook,
      purpose: "Gives '\(name)' to \(signer.program.visible)" + (isReplacement ? "." + remark : ""))
    consent.memo = memo
    let gate = Gate(of: wallet)
    let handout = try gate.pass(.payment(signer: name, consent), unlocked)
    context.input.releaseTerminal(keepingTypeAhead: true)
    context.printer.endPrompting()
    let result: SignerProcess.Result
    do {
      result = try gate.handing(handout) {
        try program.sign(review.preview, with: $0, errorOutput: context.surroundings.standardError)
          .withoutSecret($0)
      }
    } catch {
      // A signer that was interrupted may have signed or not.
      if (error as? Report)?.caughtSignal == nil {
        gate.noteOutcome(of: handout, isSigned: false, unlocked)
      }
      throw error
    }
    let isSigned = result.status == 0
    let id =
      isSigned && program is any BuiltInSigner
      ? review.preview.transactionID(signedAs: Array(result.output)) : nil
    gate.noteOutcome(of: handout, isSigned: isSigned, transactionID: id, unlocked)
    try context.surroundings.standardOutput.write(result.output)
    return Report(
      message: isSigned && (reader == .person || isReplacement) ? "Signed." + remark : "",
      fields: ["signer_status": .number(Int(result.status))], ownExitStatus: result.status)
  }
}

extension SignerProcess.Result {
  /// A signed transaction is printed as it is, or not at all.
  fileprivate func withoutSecret(_ secret: SecretBytes) throws -> SignerProcess.Result {
    let mask = SecretMask(secret)
    guard status == 0 else {
      return SignerProcess.Result(status: status, output: mask.covering(output), errors: errors)
    }
    guard !mask.isWhole(in: output) else {
      throw Report(
        because: .programFailed, "The signer printed its secret, so none of its output is shown.",
        hint: "Check its command with 'pinctl signer show'.")
    }
    return self
  }
}
