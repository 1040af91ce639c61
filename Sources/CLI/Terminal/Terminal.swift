import CPlatform
import Glibc
import PlainText
import Platform
import SecretText
import Sodium

/// The user pressed Ctrl-D, or the terminal went away.
package struct Cancelled: Error {
  package init() {}
}

/// `/dev/tty` with echo off, for as long as this value lives. Signals restore it too.
package final class Terminal {
  package struct Style {
    package var isPlain: Bool = false
    package var ringsBell: Bool = false
    package var scramblesKeys: Bool = false

    package init() {}
  }

  enum Event {
    case key(KeyPress)
    case resumed, resized, timeout
    /// The other descriptor that was waited for is readable.
    case noted
  }

  /// What a full-screen flow needs; anything smaller gets one-line prompts.
  static let smallestDrawableSize: (columns: Int, rows: Int) = (44, 14)

  /// Otherwise unread input is dropped at the end, lest part of a secret reach the shell.
  package var keepsTypeAhead: Bool = false
  let style: Style
  private let device: Descriptor
  private let turn: TerminalTurn
  private var decoder: KeyDecoder = KeyDecoder()
  private let byte: SecretBytes = SecretBytes()
  private var setupText: String = ""
  private var undoText: String = ""
  /// The lines of the drawing that is in sight.
  private var drawn: [SecretBytes] = []
  private var writeFailure: (any Error)?

  /// Nil if the process has no terminal.
  package init?(style: Style) {
    guard let device = Terminal.device() else { return nil }
    // Before the capture, or we would take another prompt's settings for the terminal's own.
    let turn = TerminalTurn(on: device)
    guard terminal_capture(device.number) == 0 else { return nil }
    self.turn = turn
    self.device = device
    self.style = style
  }

  deinit { terminal_release(!keepsTypeAhead) }

  /// `su -c` takes `/dev/tty` away, and leaves the terminal as standard input.
  package static func device() -> Descriptor? {
    (try? Descriptor(open: "/dev/tty", flags: O_RDWR))
      ?? (Descriptor.standardInput.isTerminal ? .standardInput : nil)
  }

  package static var understandsEscapes: Bool { Process.environment("TERM") ?? "dumb" != "dumb" }

  /// Going by the variables, since a static program has no locale files.
  private static var showsUnicode: Bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].lazy.compactMap(Process.environment).first ?? ""
    let charset = locale.lowercased().prefix { $0 != "@" }
    return charset.hasSuffix("utf-8") || charset.hasSuffix("utf8")
  }

  var size: (columns: Int, rows: Int) { device.windowSize ?? (80, 24) }

  var canDraw: Bool { canErase && Terminal.showsUnicode }

  var takesEscapes: Bool { !style.isPlain && Terminal.understandsEscapes }

  /// Whether it can show a whole screen, and take it away again.
  var canErase: Bool {
    takesEscapes
      && size.columns >= Terminal.smallestDrawableSize.columns
      && size.rows >= Terminal.smallestDrawableSize.rows
  }

  var hasInput: Bool { device.isReadable(withinMilliseconds: 0) }

  package func say(_ line: String) {
    for row in line.wrappedAsMessage(to: size.columns) { write(row + "\n") }
  }
  func write(_ text: String) { notingFailure { try device.write(text) } }
  func write(_ secret: SecretBytes) { notingFailure { try device.write(secret) } }

  /// Throws if anything that was written did not reach the terminal. No key is read after that, since
  /// it would answer something that the user never saw.
  func checkAllWasShown() throws {
    if let writeFailure { throw writeFailure }
  }

  private func notingFailure(of write: () throws -> Void) {
    do { try write() } catch { writeFailure = writeFailure ?? error }
  }

  func ring() {
    if style.ringsBell { write("\u{7}") }
  }

  /// Switches modes on, with the text that undoes them and whatever is drawn from then on.
  func enter(_ setupText: String, undoText: String) {
    (self.setupText, self.undoText, drawn) = (setupText, undoText, [])
    terminal_set_undo_text(undoText)
    write(setupText)
  }

  func leave() {
    terminal_write_undo_text()
    enter("", undoText: "")
  }

  /// Replaces the drawing and parks the cursor at its top left, so that one code erases it. It writes
  /// only the lines that have changed, since a screen reader speaks all that is written.
  func draw(_ frame: Frame) {
    let (text, lines) = (SecretBytes(), frame.lines)
    let isAnew = lines.count != drawn.count
    var row = 0
    for (index, line) in lines.enumerated() where isAnew || line != drawn[index] {
      text.append("\r" + String(repeating: "\n", count: index - row) + "\u{1b}[2K")
      text.append(contentsOf: line)
      row = index
    }
    if isAnew { text.append("\u{1b}[J") }
    if !text.isEmpty { text.append("\r" + (row > 0 ? "\u{1b}[\(row)A" : "")) }
    write(text)
    drawn = lines
  }

  func nextEvent(timeoutMilliseconds timeout: Int = -1, or other: Descriptor? = nil) throws -> Event
  {
    while true {
      try checkAllWasShown()
      switch terminal_wait(Int32(decoder.isAfterEscape ? 100 : timeout), other?.number ?? -1) {
      case 0 where decoder.isAfterEscape: decoder.notePause()
      case 0: return .timeout
      case 2: return .noted
      case ..<0:
        drawn = []
        guard terminal_was_resumed() else { return .resized }
        enter(setupText, undoText: undoText)
        return .resumed
      default:
        defer { byte.truncate(to: 0) }
        guard (try? byte.append(upTo: 1, device.read)) == 1 else { throw Cancelled() }
        switch decoder.decode(byte[0]) {
        // To the whole job, as the terminal would have sent it.
        case .signal(let number): kill(0, number)
        case let key?: return .key(key)
        case nil: break
        }
      }
    }
  }

  /// The rest of a bracketed paste, with line ends as LF.
  func readPaste(limit: Int) throws -> SecretBytes {
    let text = SecretBytes()
    while true {
      switch try nextEvent(timeoutMilliseconds: 2000) {
      case .key(.text(let byte)): if text.count <= limit { text.append(byte) }
      case .key(.enter): text.append("\n")
      case .key(.tab): text.append("\t")
      case .key(.unknownCharacter): text.append("\u{fffd}")
      case .key(.pasteEnd), .timeout:
        guard text.count <= limit else { throw InputTooLong(limit: limit) }
        return text
      default: break
      }
    }
  }

  /// Drops the rest of a paste that the terminal did not bracket, lest it reach the shell.
  func discardInput() throws {
    while case .key = try nextEvent(timeoutMilliseconds: 20) {}
  }
}

/// Lines to draw. They may hold words of a phrase, so they stay in guarded memory.
final class Frame {
  private(set) var lines: [SecretBytes] = []

  func line(
    _ start: String = "", secrets: [SecretBytes] = [], separator: String = "  ", end: String = ""
  ) {
    let text = SecretBytes(start.utf8)
    for (index, secret) in secrets.enumerated() {
      if index > 0 { text.append(separator) }
      text.append(contentsOf: secret)
    }
    text.append(end)
    lines.append(text)
  }
}

enum Escape {
  /// No cursor, no wrapping, bracketed paste.
  static let begin: String = "\u{1b}[?25l\u{1b}[?7l\u{1b}[?2004h"
  /// From the cursor's row down. It goes by the second column, since screen and tmux keep in their
  /// scrollback whatever is erased from the top left corner on.
  static let erase: String = "\r\u{1b}[2K\u{1b}[C\u{1b}[J\r"
  static let end: String = erase + "\u{1b}[?2004l\u{1b}[?7h\u{1b}[?25h"
  static let mouseOn: String = "\u{1b}[?1000h\u{1b}[?1006h"
  static let mouseOff: String = "\u{1b}[?1006l\u{1b}[?1000l"
  /// The alternate screen has no scrollback. Stock GNU screen and the Linux console have no such screen,
  /// so the drawing stays where the cursor is, and erases itself.
  static let screenOn: String = "\u{1b}[?1049h" + begin
  static let screenOff: String = end + "\u{1b}[?1049l"
  static let askCursor: String = "\u{1b}[6n"

  static func bold(_ text: String) -> String { "\u{1b}[1m\(text)\u{1b}[0m" }
}
