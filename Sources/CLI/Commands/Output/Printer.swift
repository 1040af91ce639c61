import CommandLineKit
import JSONOutput
import PlainText
import Platform
import Sodium
import Terminal
import Wallet

/// What a line on standard error starts with.
enum Label: String {
  case error = "Error: "
  case warning = "Warning: "
  case hint = "Hint: "

  /// Bold red or yellow.
  fileprivate var coloured: String { "\u{1b}[1;\(self == .error ? 31 : 33)m\(rawValue)\u{1b}[0m" }
}

extension Context {
  /// One line on standard error. If that cannot be written, there is nowhere left to say so.
  func say(_ text: String, as label: Label? = nil) {
    let start = label.map { usesColour ? $0.coloured : $0.rawValue } ?? ""
    try? surroundings.standardError.write(start + text.visible + "\n")
  }

  /// Prints how a command ended. Returns the report as printed, which is another if a success could
  /// not be written.
  func print(_ report: Report) -> Report {
    var report = report
    if !widthsShownOnce.isEmpty {
      // The PIN is set by now, so cancelling the pause only ends it.
      try? input.terminalIfAny()?.keepInSight(
        widthsShownOnce, before: [report.message.count, report.hint.count])
    }
    endPrompting()
    guard report.caughtSignal == nil else { return report }
    do {
      if wantsJSON, !hasPrintedJSON { try printJSON(report) }
      if !wantsJSON { try surroundings.standardOutput.write(report.output) }
    } catch {
      // A guess that was checked keeps its status, or scripts would miscount.
      if report.outcome == .ok {
        if report.hasMessageBesideOutput { printMessage(of: report) }
        report = describe(error)
      }
    }
    printMessage(of: report)
    return report
  }

  func printJSON(_ report: Report, secrets: [(name: String, value: SecretBytes)] = []) throws {
    hasPrintedJSON = true
    var fields = (report.condition ?? lookUpCondition()).fields
    fields["result"] = .text(report.outcome.rawValue)
    fields["message"] = .text(report.message)
    fields["wallet"] = .text(walletName)
    if !report.hint.isEmpty { fields["hint"] = .text(report.hint) }
    for (name, value) in report.fields { fields[name] = value }
    // Secrets join the object in guarded memory. Words and digits need no escaping.
    let line = SecretBytes(JSON.object(fields).encoded().utf8)
    line.truncate(to: line.count - "}".utf8.count)
    for (name, value) in secrets {
      line.append(",\"\(name)\":\"")
      line.append(contentsOf: value)
      line.append("\"")
    }
    line.append("}\n")
    try surroundings.standardOutput.write(line)
  }

  private var usesColour: Bool {
    surroundings.standardError.isTerminal && Terminal.understandsEscapes
      && surroundings.environment("NO_COLOR") == nil && !invocation.has(.plain)
  }

  private func printMessage(of report: Report) {
    // A failed simulation repeats its verdict.
    guard !report.message.isEmpty,
      report.output.isEmpty || report.hasMessageBesideOutput || report.outcome == .notHeld
    else { return }
    if report.outcome == .ok, wantsJSON { return }
    say(report.message, as: report.outcome.isError ? .error : nil)
    if report.outcome == .usage {
      try? surroundings.standardError.write(invocation.path.usageAdvice)
    }
    if !report.hint.isEmpty { say(report.hint, as: .hint) }
  }

  private func lookUpCondition() -> WalletCondition {
    guard let currentWallet else { return .unknown }
    do {
      return .known(try currentWallet.readOnlyStatus())
    } catch {
      return describe(error).condition ?? .unknown
    }
  }
}
