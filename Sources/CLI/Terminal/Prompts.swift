import Pin
import Platform
import SecretText
import Sodium

extension Terminal {
  /// A one-line prompt that shows nothing of what is typed, and writes no escape codes.
  package func askHidden(_ prompt: String, limit: Int) throws -> SecretBytes {
    try askLine(prompt, limit: limit, echoing: false)
  }

  /// For answers that are no secret.
  package func ask(_ prompt: String) throws -> String {
    let answer = try askLine(prompt, limit: 256, echoing: true)
    return String(decoding: answer, as: UTF8.self).split(separator: " ").joined(separator: " ")
  }

  /// `notes` stand under the title: attempts remaining, and any warning. The last ends in a full stop.
  package func askPin(_ title: String, kind: PinKind, notes: [String]) throws -> SecretBytes {
    if kind == .digits, canDraw {
      var pad = PinPad(terminal: self, title: title, notes: notes)
      return try pad.run()
    }
    let remark = notes.isEmpty ? "" : " (\(notes.joined(separator: " ").dropLast()))"
    return try askHidden("\(title)\(remark): ", limit: Pin.lineLimit)
  }

  /// Shows a line for as long as something slow runs.
  package func whileShowing<Result>(_ line: String, _ work: () throws -> Result) rethrows -> Result
  {
    guard canDraw else { return try work() }
    enter(line + "\r", undoText: "\r\u{1b}[J")
    defer { leave() }
    return try work()
  }

  /// Keys pressed meanwhile are dropped.
  package func countDown(nanoseconds: Int, _ line: (_ seconds: Int) -> String) throws {
    let (clock, isLive) = (SystemClock(), canDraw)
    let deadline = clock.uptime + nanoseconds
    if isLive { enter(Escape.begin, undoText: Escape.end) }
    defer { leave() }
    var hasSpoken = false
    var left = nanoseconds
    while left > 0 {
      let text = line((left - 1) / Instant.second + 1)
      if isLive { write("\r\(text)\u{1b}[K\r") } else if !hasSpoken { say(text) }
      hasSpoken = true
      let event = try nextEvent(timeoutMilliseconds: left % Instant.second / 1_000_000 + 1)
      if case .key(.endOfInput) = event { throw Cancelled() }
      left = deadline - clock.uptime
    }
  }

  private func askLine(_ prompt: String, limit: Int, echoing: Bool) throws -> SecretBytes {
    enter(prompt, undoText: "\n")
    defer { leave() }
    let line = SecretBytes()
    while true {
      let event = try nextEvent()
      // The prompt is new, and shows nothing of what came before.
      if case .resumed = event { line.truncate(to: 0) }
      guard case .key(let key) = event else { continue }
      switch key {
      case .text(let byte):
        line.append(byte)
        if echoing { write(SecretBytes([byte])) } else if !UTF8.isContinuation(byte) { ring() }
      case .tab: if !echoing { line.append("\t") }
      case .backspace, .clear:
        let width = line.displayWidth
        if key == .clear { line.truncate(to: 0) } else { line.removeLastScalar() }
        if echoing { write(String(repeating: "\u{8} \u{8}", count: width - line.displayWidth)) }
      case .enter: return line
      case .endOfInput: throw Cancelled()
      default: break
      }
      if line.count > limit {
        try discardInput()
        throw InputTooLong(limit: limit)
      }
    }
  }
}
