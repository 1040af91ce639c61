import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Transaction
import Wallet
import WalletFormats

extension Option {
  fileprivate static let since: Option = Option(
    "--since", value: "DATE",
    "From this day here, such as 2026-12-01, or from 2026-12-01T09:00:00Z.")
  fileprivate static let until: Option = Option(
    "--until", value: "DATE", "Up to and including this day or time.")
  fileprivate static let signer: Option = Option("--signer", value: "NAME", "Only this signer's.")
  fileprivate static let payee: Option = Option(
    "--payee", value: "NAME", "Only what goes to this payee or address, without the fees.")
  fileprivate static let csv: Option = Option(
    "--csv", "Print a line for each recipient, for a spreadsheet.")
  fileprivate static let archive: Option = Option(
    "--archive", value: "FILE", "Move all rows into a new backup, and start afresh.", .file)
}

extension Subcommand {
  static let payments: Subcommand = Subcommand(
    "payments", "List all that 'sign' has approved, with totals.",
    details: """
      Oldest first. pinctl sees no chain, so it knows what was signed and not what was paid. Of payments \
      that exclude each other, the totals have only the dearest. They leave out allowances, and what a \
      signer failed to sign. If the ledger was cut or altered, it prints the rest and exits with 5.
      """,
    options: [.since, .until, .signer, .payee, .csv] + .unlocking + [.json]
      + [Option.archive].rare(),
    example: "pinctl payments --since 2026-12-01 --csv > december.csv", run: PaymentsCommand.init)
}

private struct PaymentsCommand: Runnable {
  let choice: Statement.Choice
  let wantsCSV: Bool
  let archivePath: String?

  init(_ line: Invocation) throws {
    try line.allowOnlyOne(of: .csv, .json)
    for option in [Option.since, .until, .signer, .payee, .csv] {
      try line.allowOnlyOne(of: .archive, option)
    }
    let (start, end) = (
      try line.span(.since)?.lowerBound ?? .min, try line.span(.until)?.upperBound ?? .max
    )
    guard start < end else { throw UsageError("--since is later than --until.") }
    choice = Statement.Choice(
      times: start..<end, signer: line.value(.signer), payee: line.value(.payee))
    (wantsCSV, archivePath) = (line.has(.csv), line.value(.archive))
  }

  func run(in context: Context) throws -> Report {
    let wallet = try context.wallets.existing()
    if let archivePath { return try archive(wallet, as: archivePath, in: context) }
    let ledger = try Payments(of: wallet).read(try context.unlocker.unlock("Lists the payments"))
    var choice = choice
    if let payee = choice.payee {
      // What was signed before the payee was added has only the address.
      let known = Rulebooks(of: wallet).beforePin()?.payees.first { $0.name == payee }
      choice.address = known?.address ?? (try? CheckedAddress(payee))?.text
    }
    let statement = Statement(of: ledger.rows, by: choice)

    var report = Report(message: counted(statement.lines.count, "payment") + ".")
    if context.printer.wantsJSON {
      report.fields = statement.fields.merging(["missing_records": .number(ledger.missingRecords)])
      { $1 }
    } else {
      report.output =
        wantsCSV
        ? statement.csv(forTerminal: context.surroundings.standardOutput.isTerminal)
        : statement.text
    }
    report.fields["archived_until"] = .text(ledger.archive.map { Timestamp.iso8601($0.time) })
    if let signer = choice.signer, !ledger.rows.contains(where: { $0.signer == signer }) {
      context.messages.warn("No row of any date has that signer. Check its spelling.")
    }
    if let payee = choice.payee, choice.address == nil,
      !ledger.rows.contains(where: { $0.parts.contains { $0.payee == payee } })
    {
      context.messages.warn(
        "There is no payee of that name, and no row of any date has one. Check its spelling.")
    }
    if let (time, path) = ledger.archive, choice.times.lowerBound <= time,
      ledger.rows.first?.time ?? time >= time
    {
      context.messages.say(
        "Payments up to \(Timestamp.local(time)) were moved to the backup \(path).")
    }
    guard !ledger.isWhole else { return report }
    (report.outcome, report.hasMessageBesideOutput) = (.damaged, true)
    report.message =
      "The ledger was cut or altered"
      + (ledger.missingRecords > 0 ? ", and lacks \(counted(ledger.missingRecords, "record"))" : "")
      + ". What is left of it is shown."
    report.hint =
      "A backup may have it whole: restore that with --wallet NEW. \(context.wording.command("payments --archive FILE")) starts afresh."
    return report
  }

  private func archive(_ wallet: Wallet, as path: String, in context: Context) throws -> Report {
    guard Descriptor.number(in: path) == nil, try Path.kind(of: path) == nil else {
      throw Report(
        because: .exists, "--archive takes the name of a new file.", hint: "Nothing was changed.")
    }
    guard try PhraseChecks(of: wallet).lastTime() != nil else {
      throw Report(
        because: .phraseUnchecked,
        "Only the seed phrase opens an archive, and you have not typed that back yet.",
        hint: "Do so with \(context.wording.command("reset-via-seed --check")).")
    }
    let unlocked = try context.unlocker.unlock(
      "Moves all payments out of the ledger, to \(path.visible)")
    let count = try Payments(of: wallet).read(unlocked).rows.count
    let saved = try BackupWriter(wallet: wallet).save(as: path, replacing: .earlierBackupOrNothing)
    try Payments(of: wallet).startAfresh(after: saved, at: path, unlocked)
    return Report(
      done:
        "\(counted(count, "payment")) moved to the backup \(path). Keep it, with today's seed phrase.",
      hint: "To list them, restore it with --wallet NEW.")
  }
}

extension Invocation {
  fileprivate func span(_ option: Option) throws -> Range<Int>? {
    guard let text = value(option) else { return nil }
    guard let span = Timestamp.span(text) else {
      throw UsageError(
        "\(option.name) takes a day such as 2026-12-01, or a time such as 2026-12-01T09:00:00Z.")
    }
    return span
  }
}
