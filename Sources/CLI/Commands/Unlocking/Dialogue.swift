import Desktop
import Glibc
import PlainText
import Platform
import Sodium
import Transaction
import Wallet

/// Asks for the current PIN in a window. Whoever looks at that sees no standard error, so it also tells
/// of a wrong PIN and of a wait.
final class Dialogue {
  /// A front end may wrap a longer row, and what it wraps has no bar before it.
  private static let width: Int = 60

  private let context: Context
  private var running: Pinentry?
  private var hasYes: Bool = false

  init(in context: Context) { self.context = context }

  func askPin(
    title: String, for subject: Subject, _ status: Status, complaint: String?,
    interjection: (any Interjection)?
  ) throws -> SecretBytes {
    let whole = subject.transaction.map {
      $0.preview.rows(width: Dialogue.width) + subject.lines.suffix(1)
    }
    let notes = [status.promptNotes.joined(separator: " ")] + [interjection?.note].compactMap { $0 }
    let isRoomy = try pinentry().showsAllRows()
    var window = Pinentry.Window(
      isRoomy
        ? [title, Dialogue.askers, ""] + (whole ?? subject.lines) + [""] + notes
        : subject.lines + notes + [Dialogue.askers])
    guard window.fits, isRoomy || whole == nil else {
      throw refuseAsTooLong(isTransaction: whole != nil)
    }
    if let question = subject.transaction?.question, !hasYes {
      // With a button, Enter after a PIN that was typed blind would accept them.
      window.prompt = question
      guard try pinentry().ask(window).elementsEqual("yes".utf8, by: { $0 | 0x20 == $1 }) else {
        throw Subject.Transaction.notApproved
      }
      hasYes = true
    }
    (window.prompt, window.complaint) = (
      status.settings.pinKind == .digits ? "PIN:" : "Passcode:", complaint
    )
    return try pinentry().ask(window, interjection: interjection)
  }

  /// Standard error says the same, so a window that fails is no further error.
  func tell(_ lines: [String], seconds: Int = 30) throws {
    var window = Pinentry.Window(lines.filter { !$0.isEmpty })
    window.seconds = seconds
    guard window.fits else { return }
    do {
      try pinentry().tell(window)
    } catch let interrupt as Interrupted {
      throw interrupt
    } catch {
      running = nil
    }
  }

  private func pinentry() throws -> Pinentry {
    if let running { return running }
    let surroundings = context.surroundings
    let name = surroundings.environment("PINCTL_PINENTRY") ?? "pinentry"
    guard surroundings.hasDisplay, let path = try? surroundings.find(program: name) else {
      let lack = surroundings.hasDisplay ? "no pinentry was found" : "there is no display"
      throw Report(
        because: .inputNeeded, "Input is needed, but \(lack) to ask in a window.",
        hint:
          "Use a terminal or --pin-file. A window takes pinentry-gnome3 or pinentry-qt, or what PINCTL_PINENTRY names."
      )
    }
    let started = try Pinentry(path: path)
    running = started
    context.input.hasAskedInDialogue = true
    return started
  }

  /// A program chooses its own name, so this helps the owner and proves nothing.
  private static var askers: String {
    let ancestors = sequence(first: OtherProcess(id: getppid())) { process in
      process.flatMap { OtherProcess(id: $0.parent) }
    }
    let names = ancestors.prefix(3).compactMap { $0?.name.visible }
    return names.isEmpty
      ? "Asked by an unknown program" : "Asked by " + names.joined(separator: ", under ")
  }

  /// Other commands' lines are not repeated, since that of a signer may hold a token.
  private func refuseAsTooLong(isTransaction: Bool) -> any Error {
    var words = context.surroundings.rawArguments.map { String(decoding: $0, as: UTF8.self) }
      .filter { $0 != "--gui" && !$0.hasPrefix("--status-fd=") }
    // As the last word, it is a file's name.
    if let index = words.dropLast().firstIndex(of: "--status-fd") {
      words.removeSubrange(index...index + 1)
    }
    let line =
      "cd \(Path.resolved(".").inShellQuotes) && pinctl "
      + words.map { Descriptor.number(in: $0) == nil ? $0.inShellQuotes : "FILE" }.joined(
        separator: " ")
    let report = Report(
      because: .terminalNeeded, "It is too long to show whole in a window. Nothing was done.",
      hint: isTransaction ? "Run this in a terminal: " + line : "Run the command in a terminal.")
    do { try tell([report.message, report.hint.visible]) } catch { return error }
    return report
  }
}
