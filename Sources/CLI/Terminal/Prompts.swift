import Pin
import Platform
import SecretText
import Sodium

package struct PinQuestion {
  let title: String
  let kind: PinKind
  /// Attempts remaining, and any warning. The last ends in a full stop.
  let notes: [String]
  /// What the PIN is for, in lines of any length.
  let subject: [String]
  /// Gets what has been typed, whenever the typing pauses. It returns whether to be called again soon.
  package var whenPaused: ((SecretBytes) -> Bool)?
  package var interjection: (any Interjection)?

  package init(_ title: String, kind: PinKind, notes: [String] = [], subject: [String] = []) {
    self.title = title
    self.kind = kind
    self.notes = notes
    self.subject = subject
  }

  fileprivate var oneLine: String {
    title + (notes.isEmpty ? "" : " (\(notes.joined(separator: " ").dropLast()))") + ": "
  }
}

extension Terminal {
  /// A one-line prompt that shows nothing of what is typed, and writes no escape codes.
  package func askHidden(_ prompt: String, limit: Int) throws -> SecretBytes {
    try askLine(prompt, limit: limit, echo: .nothing)
  }

  /// For answers that are no secret.
  package func ask(_ prompt: String) throws -> String {
    let answer = try askLine(prompt, limit: 256, echo: .everything)
    return String(decoding: answer, as: UTF8.self).split(separator: " ").joined(separator: " ")
  }

  /// For a path. What was typed ahead does not count.
  package func askForPath(_ prompt: String) throws -> String {
    try discardInput()
    return String(decoding: try askLine(prompt, limit: 4096, echo: .everything), as: UTF8.self)
  }

  /// Whether the user types `yes`. What was typed ahead does not count, and digits are not shown, since
  /// they may be a PIN that came too early.
  package func askForYes(_ prompt: String) throws -> Bool { try askForWord(prompt) == "yes" }

  /// In lower case, and "?" for more than three letters, which may be a PIN.
  package func askForWord(_ prompt: String) throws -> String {
    try discardInput()
    let answer = try askLine(prompt, limit: 256, echo: .lettersOnly)
    guard answer.count <= 3 else { return "?" }
    return String(decoding: answer.map { $0 | 0x20 }, as: UTF8.self)
  }

  package func askPin(_ question: PinQuestion) throws -> SecretBytes {
    let typed = try readPin(question)
    // It may have started only after the prompt had.
    try Terminal.refuseIfShared()
    return typed
  }

  private func readPin(_ question: PinQuestion) throws -> SecretBytes {
    if let heading = padHeading(for: question) {
      var pad = PinPad(terminal: self, heading: heading, question: question)
      return try pad.run()
    }
    for row in subjectRows(of: question, width: size.columns) { say(row) }
    if let note = question.interjection?.note { say(note) }
    return try askLine(question.oneLine, limit: Pin.lineLimit, echo: .nothing, question)
  }

  /// The next event, or `noted` if the question's interjection has something new to say.
  func nextEvent(during question: PinQuestion?, typed: SecretBytes) throws -> Event {
    // A passcode has no length from which on it is likely to be whole.
    var timeout = question?.whenPaused == nil ? -1 : question?.kind == .digits ? 0 : 250
    while true {
      let interjection = question?.interjection
      let event = try nextEvent(timeoutMilliseconds: timeout, or: interjection?.source)
      switch event {
      case .timeout: timeout = question?.whenPaused?(typed) == true ? 10 : -1
      case .noted:
        let before = interjection?.note
        try interjection?.listen()
        if interjection?.note != before { return event }
      default: return event
      }
    }
  }

  /// How many rows of the window `askPin` will take.
  package func rowCount(of question: PinQuestion) -> Int {
    if let heading = padHeading(for: question) { return heading.count + PinPad.rowsBelowHeading }
    return subjectRows(of: question, width: size.columns).count + rowCount(of: question.oneLine)
  }

  package func rowCount(of line: String) -> Int { line.count / size.columns + 1 }

  /// Nil if there is no pad: a passcode's length must not show, and a pad that is too tall would scroll.
  private func padHeading(for question: PinQuestion) -> [String]? {
    guard question.kind == .digits, canDraw else { return nil }
    let subject = subjectRows(of: question, width: size.columns - 2 * PinPad.margin)
    let heading =
      question.title.wrappedStrictly(to: size.columns - 2 * PinPad.margin).map(Escape.bold)
      + subject + question.notes
    return heading.count + PinPad.rowsBelowHeading <= size.rows ? heading : nil
  }

  private func subjectRows(of question: PinQuestion, width: Int) -> [String] {
    question.subject.flatMap { $0.wrappedStrictly(to: width) }
  }

  /// Shows a line for as long as something slow runs.
  package func whileShowing<Result>(_ line: String, _ work: () throws -> Result) rethrows -> Result
  {
    guard canDraw else { return try work() }
    enter(line + "\r", undoText: Escape.erase)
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

  private enum Echo {
    case nothing, lettersOnly, everything
  }

  private func askLine(_ prompt: String, limit: Int, echo: Echo, _ question: PinQuestion? = nil)
    throws -> SecretBytes
  {
    enter(prompt, undoText: "\n")
    defer { leave() }
    let line = SecretBytes()
    var hasGap = false
    while true {
      let event = try nextEvent(during: question, typed: line)
      // A new prompt in the middle of a PIN would have it typed twice.
      if case .noted = event, line.isEmpty, let note = question?.interjection?.note {
        write("\n" + note + "\n" + prompt)
      }
      // The prompt is new, and shows nothing of what came before.
      if case .resumed = event { line.truncate(to: 0) }
      guard case .key(let key) = event else { continue }
      switch key {
      case .text(let byte):
        line.append(byte)
        if echo != .nothing {
          let isShown = echo == .everything || ("a"..."z").contains(Unicode.Scalar(byte | 0x20))
          write(SecretBytes([isShown ? byte : UInt8(ascii: "*")]))
        } else if !UTF8.isContinuation(byte) {
          ring()
        }
      case .tab: if echo == .nothing { line.append("\t") }
      case .backspace, .clear, .eraseWord:
        let width = line.displayWidth
        switch key {
        case .backspace: line.removeLastScalar()
        case .eraseWord: hasGap = !line.removeLastWord() || hasGap
        default:
          line.truncate(to: 0)
          hasGap = false
        }
        if echo != .nothing {
          write(String(repeating: "\u{8} \u{8}", count: width - line.displayWidth))
        }
      case .left, .otherEdit: if !line.isEmpty { hasGap = true }
      case .unknownCharacter: hasGap = true
      case .enter where hasGap:
        // What we have is not what was typed, and nobody can see that.
        say("\nA key was not understood, such as an arrow or one with Alt. Type it all again.")
        try discardInput()
        write(prompt)
        line.truncate(to: 0)
        hasGap = false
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

extension SecretBytes {
  /// False if it is unclear how much the user meant: bash erases back to a space, and the kernel back to
  /// any punctuation.
  fileprivate func removeLastWord() -> Bool {
    let end = (lastIndex { $0 != 0x20 } ?? -1) + 1
    let start = (self[..<end].lastIndex(of: 0x20) ?? -1) + 1
    defer { truncate(to: start) }
    return self[start..<end].allSatisfy {
      $0 >= 0x80 || (0x30...0x39).contains($0) || (0x61...0x7a).contains($0 | 0x20)
    }
  }
}
