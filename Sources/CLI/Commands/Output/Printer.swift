import JSONOutput
import Pin
import Platform
import SecretText
import Sodium
import Terminal
import Wallet

/// Prints how a command ended, as text or as JSON, and the secrets that it generated.
final class Printer {
  let wantsJSON: Bool
  private let statusOutput: Descriptor?
  private let input: Input
  private let messages: Messages
  private let wording: Wording
  private let usageAdvice: String
  /// Standard output carries one JSON object at most. Generated secrets go out in it early.
  private var hasPrintedJSON: Bool = false
  /// Of the lines on the terminal that the user must copy before they scroll away.
  private var widthsShownOnce: [Int] = []
  /// A generated PIN that no terminal has shown.
  private var pinToReveal: Pin?
  private var secretOutputs: [SecretOutput] = []

  init(
    _ input: Input, _ messages: Messages, _ wording: Wording, _ options: CommonOptions,
    usageAdvice: String
  ) {
    self.usageAdvice = usageAdvice
    (wantsJSON, statusOutput) = (options.wantsJSON, options.statusOutput)
    self.input = input
    self.messages = messages
    self.wording = wording
  }

  private var surroundings: Surroundings { input.surroundings }

  /// Gives the terminal back, and prints the warnings that waited for it.
  func endPrompting() {
    input.releaseTerminal()
    messages.sayWarnings(in: wording)
  }

  /// Where someone is looking at standard output, a secret is shown until a key is pressed, and is not printed.
  var terminalForSecrets: Terminal? {
    surroundings.standardOutput.isTerminal && !wantsJSON ? input.terminalIfAny() : nil
  }

  /// Call before the wallet is locked, since it waits for a key. Without a terminal, `reveal` prints it.
  func show(generated pin: Pin) throws {
    guard let terminal = terminalForSecrets else {
      pinToReveal = pin
      return
    }
    try terminal.showAndHaveTypedBack(pin)
    noteSecretOutput(
      SecretOutput(hasPhrase: false, hasPin: true, sentTo: surroundings.standardOutput))
  }

  /// For a file that the shell has opened, and that is about to get a secret.
  func makePrivate(_ output: Descriptor) {
    guard output.fileSize != nil else { return }
    do { try output.makePrivate() } catch {
      messages.say(
        "The file could not be made private, so others may be able to read it.", as: .warning)
    }
  }

  /// Prints what was generated, just before the commit. If this throws, nothing is saved. With
  /// `--json` it goes out in `report`, which is then the command's one object.
  func reveal(phrase: SecretBytes? = nil, in report: Report) throws {
    let generated = pinToReveal.take()?.bytes
    let secrets = [("seed_phrase", phrase), ("pin", generated)].compactMap { name, value in
      value.map { (name, $0) }
    }
    guard !secrets.isEmpty else { return }
    let output = surroundings.standardOutput
    // If this fails, the file is not ours or has no modes. `SecretOutput` sees that, and warns.
    if output.fileSize != nil { try? output.makePrivate() }
    try write(secrets, in: report)
    noteSecretOutput(
      SecretOutput(hasPhrase: phrase != nil, hasPin: generated != nil, sentTo: output))
  }

  func noteSecretOutput(_ output: SecretOutput) { secretOutputs.append(output) }

  private func write(_ secrets: [(name: String, value: SecretBytes)], in report: Report) throws {
    if wantsJSON { return try printJSON(report, secrets: secrets) }
    for (name, value) in secrets {
      if surroundings.standardOutput.isTerminal {
        let title = name == "pin" ? "Your new PIN, shown once:" : "Your seed phrase, shown once:"
        messages.say(title)
        widthsShownOnce += [title.count, value.displayWidth]
      }
      try surroundings.standardOutput.writeDurably(line: value)
    }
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
      if report.outcome == .ok { report = wording.describe(error, inPrinting: report) }
    }
    printMessage(of: report)
    writeStatus(report)
    for output in secretOutputs { output.tell(isInForce: report.isInForce, messages, wording) }
    return report
  }

  /// The command's one object, with a secret in it.
  func printJSON(_ report: Report, value: SecretBytes, ifNoneIsTaken: () -> Void) throws {
    try printJSON(report, secrets: [("value_base64", value.base64)], ifNoneIsTaken: ifNoneIsTaken)
  }

  /// Writes the object to `--status-fd`. Whether that works changes nothing of what was done.
  func writeStatus(_ report: Report) {
    guard let statusOutput else { return }
    do {
      try statusOutput.write(try object(for: report).encoded() + "\n")
    } catch {
      messages.say(wording.describe(error).message, as: .warning)
    }
  }

  private func object(for report: Report) -> JSON {
    var fields = (report.condition ?? lookUpCondition()).fields
    fields["result"] = .text(report.outcome.rawValue)
    if report.outcome != .ok {
      fields["reason"] = .text(report.reason?.rawValue ?? report.outcome.rawValue)
    }
    fields["message"] = .text(report.message)
    fields["wallet"] = .text(wording.wallets.name)
    if !report.hint.isEmpty { fields["hint"] = .text(report.hint) }
    return .object(fields.merging(report.fields) { $1 })
  }

  private func printJSON(
    _ report: Report, secrets: [(name: String, value: SecretBytes)] = [],
    ifNoneIsTaken: () -> Void = {}
  ) throws {
    hasPrintedJSON = true
    // Secrets join the object in guarded memory. Words, digits and base64 need no escaping.
    let line = SecretBytes(try object(for: report).encoded().utf8)
    line.truncate(to: line.count - "}".utf8.count)
    for (name, value) in secrets {
      line.append(",\"\(name)\":\"")
      line.append(contentsOf: value)
      line.append("\"")
    }
    line.append("}\n")
    try line.withBytes { try surroundings.standardOutput.write($0, ifNoneIsTaken: ifNoneIsTaken) }
    // A phrase that a power cut swallowed could never be printed again.
    if !secrets.isEmpty, surroundings.standardOutput.fileSize != nil {
      try surroundings.standardOutput.synchronize()
    }
  }

  private func printMessage(of report: Report) {
    // A failed simulation repeats its verdict.
    guard !report.message.isEmpty,
      report.output.isEmpty || report.hasMessageBesideOutput || report.outcome == .notHeld
    else { return }
    if report.outcome == .ok, wantsJSON { return }
    messages.say(report.message, as: report.outcome.isError ? .error : nil)
    if report.outcome == .usage {
      try? surroundings.standardError.write(usageAdvice)
    }
    if !report.hint.isEmpty { messages.say(report.hint, as: .hint) }
  }

  private func lookUpCondition() -> WalletCondition {
    guard let wallet = wording.wallets.current else { return .unknown }
    do {
      return .known(try Status(readOnly: wallet))
    } catch {
      return wording.describe(error).condition ?? .unknown
    }
  }
}
