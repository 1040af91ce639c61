import PlainText
import Platform
import SecretText
import SeedPhrase
import Sodium

extension Terminal {
  /// Every phrase that what was typed can mean.
  package func askPhrase(language: Language?, reason: String? = nil) throws -> [Phrase] {
    guard canDraw else {
      if let reason { say(reason + ".") }
      return try askPhrasePlainly(language: language)
    }
    var entry = PhraseEntry(
      terminal: self, language: language, title: reason ?? "Enter your seed phrase")
    return try entry.run()
  }

  /// A whole phrase on one line, or a few words on each and then an empty one.
  private func askPhrasePlainly(language: Language?) throws -> [Phrase] {
    let text = SecretBytes()
    var (count, vocabulary) = (0, Vocabulary(language))
    var prompt = "Seed phrase (all of it, or the first word): "
    while count < 24 || hasInput {
      let line = try askHidden(prompt, limit: Phrase.textLimit - text.count)
      guard !line.hasHeapOfMarks else { throw PhraseError.heapOfMarks }
      guard let words = TypedWords(line) else { throw PhraseError.notText }
      if line.isEmpty { break }
      if words.count == 1, !hasInput {
        guard let narrowed = vocabulary.narrowed(by: words[0]) else {
          say("Word \(count + 1) is not on the list.")
          if let advice = vocabulary.advice(for: words[0], position: count + 1) { write(advice) }
          continue
        }
        vocabulary = narrowed
      }
      text.append(contentsOf: line)
      text.append(" ")
      count += words.count
      if words.count >= 12, !hasInput { break }
      prompt = "Word \(count + 1) (Enter alone finishes): "
    }
    return try Phrase.readings(of: text, language: language)
  }
}

/// Word-by-word entry on the alternate screen. Only the word being typed is ever shown.
private struct PhraseEntry {
  private let terminal: Terminal
  private let language: Language?
  private let title: String
  /// Each with the number that was typed before it, if any, since that may say where it belongs.
  private var words: [SecretBytes] = []
  private var current: SecretBytes = SecretBytes()
  /// The words behind the one that is being mended.
  private var later: [SecretBytes] = []
  private var complaint: String = ""
  private var nearMatches: [SecretBytes] = []
  /// Someone who separates words with spaces means Enter as the end of the phrase.
  private var usesSpaces: Bool = false

  init(terminal: Terminal, language: Language?, title: String) {
    self.title = title
    self.terminal = terminal
    self.language = language
  }

  mutating func run() throws -> [Phrase] {
    terminal.enter(Escape.screenOn, undoText: Escape.screenOff)
    defer { terminal.leave() }
    while true {
      // Not drawing while input is queued keeps a pasted phrase off the screen.
      if !terminal.hasInput { terminal.draw(frame) }
      guard case .key(let key) = try terminal.nextEvent() else { continue }
      if let readings = try handle(key) { return readings }
    }
  }

  private mutating func handle(_ key: KeyPress) throws -> [Phrase]? {
    (complaint, nearMatches) = ("", [])
    switch key {
    case .text(UInt8(ascii: " ")): usesSpaces = try accept(current)
    case .text(let byte): if current.count < 1024 { current.append(byte) }
    case .tab:
      if completions.count == 1 { current = completions[0] }
      let isWord = TypedWords(current)?.first.flatMap(vocabulary.narrowed) != nil
      if isWord || completions.isEmpty { _ = try accept(current) }
    case .enter:
      let isEnd =
        later.isEmpty
        && (current.isEmpty || words.count >= 23 || (usesSpaces && !terminal.hasInput))
      usesSpaces = false
      if try accept(current), isEnd, !words.isEmpty { return finish() }
    case .pasteStart:
      current.append(contentsOf: try terminal.readPaste(limit: Phrase.textLimit))
      let (before, isOneWord) = (words.count, TypedWords(current)?.count == 1)
      if try accept(current), !isOneWord, before == 0, words.count >= 12 { return finish() }
    case .backspace where !current.isEmpty: current.removeLastScalar()
    case .backspace, .left:
      guard let previous = words.popLast() else { break }
      if !current.isEmpty { later.insert(current, at: 0) }
      current = previous
    case .unknownCharacter, .otherEdit: complaint = "That key was not understood."
    case .clear, .eraseWord: current = SecretBytes()
    case .endOfInput: throw Cancelled()
    default: break
    }
    return nil
  }

  /// Takes the words in the text up to the first wrong one, which stays for mending.
  private mutating func accept(_ text: SecretBytes) throws -> Bool {
    guard let typed = TypedWords(text) else {
      (current, complaint) = (SecretBytes(), "That is not UTF-8 text.")
      return false
    }
    terminal.ring()
    if typed.isEmpty, later.isEmpty, !text.isEmpty {
      current.append(" ")
      return true
    }
    later.insert(contentsOf: typed.count == 1 ? [text] : typed.map { SecretBytes($0) }, at: 0)
    while !later.isEmpty {
      current = later.removeFirst()
      guard let word = TypedWords(current)?.first else { continue }
      if words.count == 24 {
        (current, later, complaint) = (
          SecretBytes(), [], "24 words at most. A passphrase is not one."
        )
      } else if vocabulary.narrowed(by: word) == nil {
        complaint = "Word \(words.count + 1) is not on the list."
        nearMatches = vocabulary.nearMatches(to: word)
      } else {
        words.append(current)
        continue
      }
      try terminal.discardInput()
      return false
    }
    current = SecretBytes()
    return true
  }

  private mutating func finish() -> [Phrase]? {
    let text = SecretBytes()
    for word in words {
      text.append(contentsOf: word)
      text.append(" ")
    }
    do {
      return try Phrase.readings(of: text, language: language)
    } catch {
      if !terminal.hasInput { complaint = error.message }
      return nil
    }
  }

  private var vocabulary: Vocabulary {
    words.reduce(Vocabulary(language)) { TypedWords($1)?.first.flatMap($0.narrowed) ?? $0 }
  }

  private var completions: [SecretBytes] {
    guard let typed = TypedWords(current), typed.count == 1 else { return [] }
    return vocabulary.completions(of: typed[0])
  }

  private var frame: Frame {
    let frame = Frame()
    frame.line("  " + Escape.bold(title))
    frame.line()
    let end = words.count + (later.isEmpty ? 0 : 1 + later.count)
    for row in 0..<4 {
      let cells = (row * 6..<row * 6 + 6).filter { $0 < max(12, end) }.map { position in
        (position < 9 ? " " : "")
          + "\(position + 1) \(position < end && position != words.count ? "●" : "○")"
      }
      if !cells.isEmpty { frame.line("  " + cells.joined(separator: "  ")) }
    }
    frame.line()
    // Half a character, or a control code from a paste, must not reach the terminal.
    let shown =
      SecretBytes(current.lazy.filter { $0 >= 0x20 }).normalized().flatMap {
        $0.contains(0xc2) ? nil : $0
      } ?? SecretBytes()
    let canFinish = Phrase.wordCounts.contains(words.count) && current.isEmpty
    frame.line(
      words.count < 24 ? "  Word \(words.count + 1): " : "  ", secrets: [shown],
      end: "▏" + (canFinish ? " or Enter to finish" : ""))
    frame.line(
      nearMatches.isEmpty ? "  " : "  Did you mean: ",
      secrets: nearMatches.isEmpty ? completions : nearMatches)
    if complaint.isEmpty {
      frame.line()
      frame.line("  Tab completes. Space or Enter: next word.")
      frame.line("  ← goes back. You can paste the phrase.")
    }
    for line in complaint.wrapped(to: terminal.size.columns - 3).prefix(4) {
      frame.line("  " + Escape.bold(line))
    }
    return frame
  }
}
