import Backend
import CommandLineKit
import Glibc
import PlainText
import Platform
import Sodium
import Terminal
import Wallet

/// What one run of a command works with. Only this layer prints or exits.
final class Context {
  let invocation: Invocation
  let input: Input
  let wantsJSON: Bool
  private var opened: Wallet?
  private var warnings: [Warning] = []
  private var hasPrintedJSON: Bool = false

  init(_ invocation: Invocation, wantsJSON: Bool) {
    self.invocation = invocation
    self.wantsJSON = wantsJSON
    input = Input(invocation)
  }

  /// Nil if the command has no wallet, or the name is not valid.
  var walletName: String? {
    let name = invocation.value(.wallet) ?? Process.environment("PINCTL_WALLET") ?? "default"
    return invocation.accepts(.wallet) && name.isPlainName ? name : nil
  }

  var location: Location? { opened?.location }
  var hasWallet: Bool { (try? opened?.exists()) == true }

  func wallet() throws -> Wallet {
    if let opened { return opened }
    guard let walletName else { throw UsageError("A wallet's name is \(String.plainNameRule).") }
    return try wallet(named: walletName)
  }

  func wallet(named name: String) throws -> Wallet {
    let location = try Location(name: name, in: try Location.Roots())
    let wallet = Wallet(at: location, credential: input.credential, warn: warn)
    opened = wallet
    return wallet
  }

  func warn(_ warning: Warning) { warnings.append(warning) }

  /// One line on standard error.
  func say(_ text: String, label: String = "") {
    let isColoured =
      !label.isEmpty && Descriptor.standardError.isTerminal && Terminal.understandsEscapes
      && Process.environment("NO_COLOR") == nil && !invocation.has(.plain)
    let start = isColoured ? "\u{1b}[1;\(label == "Error: " ? 31 : 33)m\(label)\u{1b}[0m" : label
    try? Descriptor.standardError.write(start + text.visible + "\n")
  }

  /// Gives the terminal back, and prints the warnings that waited for it.
  func settle() {
    input.releaseTerminal()
    for warning in warnings { say(describe(warning), label: "Warning: ") }
    warnings = []
  }

  func printJSON(_ report: Report, secrets: [(name: String, value: SecretBytes)] = []) throws {
    hasPrintedJSON = true
    var fields = (report.standing ?? lookUpStanding()).fields
    fields["result"] = .text(report.outcome.rawValue)
    fields["message"] = .text(report.message)
    fields["wallet"] = .text(walletName)
    if !report.hint.isEmpty { fields["hint"] = .text(report.hint) }
    try Descriptor.standardOutput.write(
      try JSON.line(fields.merging(report.fields) { $1 }, secrets: secrets))
  }

  /// Runs the command, prints how it ended, and exits.
  func finish(_ body: (Context) throws -> Report) -> Never {
    var report: Report
    do { report = try body(self) } catch { report = describe(error) }
    settle()
    do {
      if wantsJSON, !hasPrintedJSON { try printJSON(report) }
      if !wantsJSON { try Descriptor.standardOutput.write(report.output) }
    } catch {
      // A guess that was checked keeps its status, or scripts would miscount.
      if report.outcome == .ok { report = describe(error) }
    }
    printMessage(of: report)
    let isExec = invocation.path.command.name == Command.exec.name && report.outcome != .ok
    exit(report.exitStatus ?? (isExec ? 125 : report.outcome.exitStatus))
  }

  private func printMessage(of report: Report) {
    // `status` has said it all on standard output.
    guard !report.message.isEmpty, report.output.isEmpty || report.outcome == .notHeld else {
      return
    }
    if report.outcome == .ok, wantsJSON { return }
    say(report.message, label: report.outcome.exitStatus > 3 ? "Error: " : "")
    if report.outcome == .usage { try? Descriptor.standardError.write(invocation.path.usageAdvice) }
    if !report.hint.isEmpty { say(report.hint, label: "Hint: ") }
  }

  private func lookUpStanding() -> Standing {
    do {
      return try opened.map { .known(try $0.status(healing: false)) } ?? .unknown
    } catch {
      return describe(error).standing ?? .unknown
    }
  }
}
