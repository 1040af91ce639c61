import Backend
import CommandLineKit
import Glibc
import Pin
import PlainText
import Platform
import SecretText
import SeedPhrase
import Sodium
import Terminal

/// Where secrets come from: an option's file, standard input, or the terminal.
final class Input {
  private let options: CommonOptions
  let surroundings: Surroundings
  private var captured: Terminal?
  private var isTerminalOutOfReach: Bool = false
  private var hasExplainedInput: Bool = false
  private var currentPinLine: SecretBytes?
  private var invite: SecretBytes?
  private var ownerPassword: SecretBytes?
  /// Set by `set-pin`, `verify` and `reset-via-seed`, which take what no option supplied from standard input.
  var usesStandardInput: Bool = false
  var hasAskedInDialogue: Bool = false

  init(_ options: CommonOptions, in surroundings: Surroundings) {
    self.options = options
    self.surroundings = surroundings
  }

  var mayPrompt: Bool { options.mayPrompt }
  var language: Language? { options.language }

  func has(_ file: SecretFile) -> Bool { options.paths[file] != nil }

  /// Errors call the file by `name`, since what stands in for its path may be a PIN.
  func open(_ path: String, name: String) throws -> Descriptor {
    do throws(SystemError) {
      if var number = Descriptor.number(in: path) {
        if number == 0 { number = surroundings.standardInput.number }
        try systemCall("open", name) { fcntl(number, F_GETFD) }
        return Descriptor(borrowing: number, name)
      }
      guard !Path.isFolder(path) else { throw SystemError("read", name, code: EISDIR) }
      return try Descriptor(open: path, name: name)
    } catch {
      guard [ENOENT, ENOTDIR, EISDIR, EBADF, ENAMETOOLONG].contains(error.code) else { throw error }
      throw Report(
        because: .noSuchFile, error.message,
        hint: "Give the path of a file, /dev/fd/N, or - for standard input.")
    }
  }

  /// Turns running past a limit into a message that names it.
  static func limited<Value>(_ what: String, to limit: Int, _ read: (Int) throws -> Value) throws
    -> Value
  {
    do {
      return try read(limit)
    } catch is InputTooLong {
      throw Report(
        because: .pastLimit, "\(what) is longer than the limit of \(byteSize(limit)).",
        hint: "Check that it is the right file.")
    }
  }

  func takesStandardInput(_ option: SecretFile) -> Bool {
    options.paths[option].flatMap(Descriptor.number) == 0
  }

  private var isPhraseOnStandardInput: Bool {
    takesStandardInput(.seedFile) || takesStandardInput(.oldSeedFile)
  }

  /// Whether an option's secret will be typed. It reads nothing, and opens no FIFO.
  func asksOnTerminal(for option: SecretFile) -> Bool {
    guard mayPrompt, Terminal.device() != nil else { return false }
    guard let path = options.paths[option] else { return true }
    if let number = Descriptor.number(in: path) { return isatty(number) == 1 }
    let isDevice = Path.information(path).map { $0.st_mode & S_IFMT == S_IFCHR } ?? false
    return isDevice && (try? Descriptor(open: path))?.isTerminal == true
  }

  /// Whether a person will give the current PIN, at the terminal or in a window.
  var asksPerson: Bool { asksInDialogue || asksOnTerminal(for: .pinFile) }

  /// Whether the current PIN is asked for in a window, unless standard input has it.
  lazy var asksInDialogue: Bool =
    options.wantsDialogue
    || (mayPrompt && surroundings.hasDisplay && !has(.pinFile) && !hasTerminal)

  /// Whether anything can be asked. It does not take the terminal yet.
  var hasTerminal: Bool {
    mayPrompt && Terminal.device() != nil && !Terminal.isOutOfReach
  }

  /// `instead` is the option that would do without a terminal.
  func terminal(instead: Option) throws -> Terminal {
    // Before the terminal's settings are touched, which the other program's prompt depends on.
    if captured == nil, mayPrompt, Terminal.device() != nil {
      try Terminal.refuseIfShared(afterPause: true)
    }
    guard let terminal = terminalIfAny() else {
      if isTerminalOutOfReach {
        throw Report(
          because: .inputNeeded,
          "Input is needed, but another program has the terminal, as it does around <(...).",
          hint: "Let pinctl start that program: pinctl exec NAME -- PROGRAM {}")
      }
      let reason =
        mayPrompt ? "there is no terminal to ask on" : "--no-input forbids asking"
      let isOverSSH = mayPrompt && surroundings.environment("SSH_CONNECTION") != nil
      // Only some commands read it unasked, since a shell's loop would feed the others guesses.
      let way =
        instead.name == Option.pinFile.name
        ? "--pin-file PATH, or --pin-file - for standard input" : instead.name
      throw Report(
        because: .inputNeeded, "Input is needed, but \(reason).",
        hint: "Use \(way)" + (isOverSSH ? ", or ssh -t." : "."))
    }
    return terminal
  }

  func terminalIfAny() -> Terminal? {
    guard captured == nil, mayPrompt else { return captured }
    isTerminalOutOfReach = Terminal.isOutOfReach
    guard !isTerminalOutOfReach else { return nil }
    captured = Terminal(style: options.style)
    return captured
  }

  func releaseTerminal(keepingTypeAhead: Bool = false) {
    captured?.keepsTypeAhead = keepingTypeAhead
    captured = nil
  }

  /// Runs something slow, saying so if the user was asked on the terminal.
  func working<Result>(_ line: String, _ work: () throws -> Result) rethrows -> Result {
    guard let captured else { return try work() }
    return try captured.whileShowing(line, work)
  }

  /// The line of `--pin-file`. It is read once, since a command may need it twice and it may be a stream.
  func currentPin() throws -> SecretBytes? {
    if currentPinLine == nil, asksInDialogue {
      let mayBeThere =
        usesStandardInput && !options.wantsDialogue && !isPhraseOnStandardInput
        && !surroundings.standardInput.isTerminal
      currentPinLine =
        mayBeThere ? try source(.pinFile).flatMap { try line(in: $0, .pinFile) } : nil
      return currentPinLine
    }
    currentPinLine = try currentPinLine ?? pinLine(.pinFile)
    return currentPinLine
  }

  /// A PIN's line, or nil if it is to be asked for on the terminal.
  func pinLine(_ option: SecretFile) throws -> SecretBytes? {
    guard let file = try source(option) else { return nil }
    guard let line = try line(in: file, option) else {
      let noun = option == .newPinFile ? "new PIN" : "PIN"
      throw Report(
        because: .inputNeeded, "No \(noun) was given: \(file.name) has ended.",
        hint: "Give it as a line of its own, with \(option.name), or at a terminal.")
    }
    return line
  }

  /// The next on standard input, after one that came from there unasked. Nil if there is none.
  func furtherPinLine() throws -> SecretBytes? {
    guard !has(.newPinFile) else { return nil }
    return try line(in: surroundings.standardInput, .newPinFile).flatMap { $0.isEmpty ? nil : $0 }
  }

  /// Nil if the file has ended.
  private func line(in file: Descriptor, _ option: SecretFile) throws -> SecretBytes? {
    // A stream may hold more input after the PIN. A file that was named holds the PIN alone.
    let isNamedFile =
      options.paths[option].map { Descriptor.number(in: $0) == nil } ?? false
    let isWholeFile = isNamedFile && file.fileSize != nil
    return try Input.limited("The PIN's line", to: Pin.lineLimit) { limit in
      isWholeFile
        ? try onlyLine(of: try file.readToEnd(limit: limit + 2), option)
        : try file.readLine(limit: limit)
    }
  }

  /// Call before the wallet is locked, which is when a backend asks for them.
  func readCredentials() throws {
    invite = try options.paths[.inviteFile].map { try readCredential($0, for: .inviteFile) }
    ownerPassword = try options.paths[.tpmOwnerFile].map {
      try readCredential($0, for: .tpmOwnerFile)
    }
  }

  func credential(for backend: BackendSettings) -> SecretBytes? {
    let abilities = backend.kind.abilities
    if abilities.spendsInvite { return invite }
    guard abilities.takesOwnerPassword else { return nil }
    guard ownerPassword == nil, Path.isFile(backend.ownerPasswordPath) else { return ownerPassword }
    // Most requests need no password. One that does will name the option that gives it.
    return try? readCredential(backend.ownerPasswordPath, for: .tpmOwnerFile)
  }

  private func readCredential(_ path: String, for option: SecretFile) throws -> SecretBytes {
    let file = try open(path, name: "the \(option.name)")
    let text = try Input.limited("The \(option.name)", to: Pin.lineLimit, file.readToEnd)
    text.dropLineEnd()
    return text.droppingByteOrderMark()
  }

  /// Nil means the terminal, which is then known to be there.
  func source(_ option: SecretFile) throws -> Descriptor? {
    let sharers = SecretFile.allCases.filter(takesStandardInput)
    if isPhraseOnStandardInput, sharers.count > 1 {
      throw UsageError(
        "\(sharers[0].name) reads to the end, so it cannot share standard input with \(sharers[1].name)."
      )
    }
    let fallback = usesStandardInput && !isPhraseOnStandardInput ? surroundings.standardInput : nil
    let file =
      try options.paths[option].map { try open($0, name: "the \(option.name)") }
      ?? fallback
    // Reading a terminal as a file would echo the secret.
    if let file, !file.isTerminal {
      // Whatever writes to a pipe may itself need the terminal before it can.
      if file.fileSize == nil { releaseTerminal() }
      if file.number == surroundings.standardInput.number { explainSilentInput() }
      return file
    }
    _ = try terminal(instead: option.option)
    return nil
  }

  /// Over ssh without `-t`, standard input is a pipe from a person who sees no prompt. Where there is a
  /// terminal, the pipe's writer may be asking on it, and must not be written over.
  func explainSilentInput() {
    guard !hasExplainedInput, Terminal.device() == nil,
      !surroundings.standardInput.isReadable(withinMilliseconds: 1000)
    else {
      return
    }
    hasExplainedInput = true
    // If the line cannot be written, there is nowhere left to say so.
    try? surroundings.standardError.write(
      "Reading standard input, which is no terminal. What you type here may be echoed: "
        + "over ssh, press Ctrl-C and use ssh -t.\n")
  }

  /// Editors leave empty lines around a PIN. With a second full one we cannot tell which is meant.
  private func onlyLine(of text: SecretBytes, _ option: SecretFile) throws -> SecretBytes? {
    guard !text.contains(0) else { throw PinError.notText }
    let lines = text.droppingByteOrderMark().split { $0 == 0x0a || $0 == 0x0d }.filter {
      $0.contains { $0 > 0x20 }
    }
    guard lines.count <= 1 else {
      throw Report(
        because: .malformedPin, "The \(option.name) has \(lines.count) lines of text.",
        hint: "Leave only the PIN in it.")
    }
    return lines.first.map { SecretBytes($0) }
  }
}
