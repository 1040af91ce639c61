import Glibc
import Platform

/// Seconds on a clock that no date moves.
var now: Double { Double(SystemClock().uptime) / Double(Instant.second) }

/// One run of a shell command, which is given a PIN.
final class Run {
  private static let keptBytes: Int = 16 << 10
  private static let mostBytes: Int = 4 << 20

  private let child: Child
  private let output: Descriptor
  /// The end of its standard input, or the terminal's other end.
  private var keyboard: Descriptor?
  /// Kept open, or the other end would fail before the command has opened it.
  private let terminal: Descriptor?
  private let pin: String
  private let bench: Bench
  private let home: String
  private var printed: [UInt8] = []
  private var printedCount: Int = 0
  private var isOutputOpen: Bool = true
  private var timesTyped: Int = 0
  private var hasPrintedSinceTyping: Bool = false
  private var lastActivity: Double = now
  private let started: Double = now
  private var typedAt: Double?

  /// How often a terminal gets the PIN. Setting one asks twice, and a check that asks again must not get a second guess.
  var promptsToAnswer: Int = 1
  /// Nil while it runs.
  private(set) var status: Int32?
  /// Whether it has passed the limit on time or on output.
  private(set) var wasCutOff: Bool = false
  /// Since it had the PIN.
  private(set) var seconds: Double = 0

  /// It starts once `gate` has something to read or is closed, and gets the PIN by `type` or `finish`.
  init(
    _ command: String, pin: String, in home: String, on bench: Bench,
    behind gate: Descriptor? = nil, prefix: [String] = []
  ) throws {
    (self.pin, self.home, self.bench) = (pin, home, bench)
    var script = gate == nil ? "" : "read -r _ <&3; exec 3<&-; "
    let ends: [Descriptor]
    if bench.program.wantsTerminal {
      var (first, second): (Int32, Int32) = (0, 0)
      var size = winsize(ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0)
      try systemCall("open", "a terminal") { openpty(&first, &second, nil, nil, &size) }
      let slave = Descriptor(owning: second, "a terminal")
      output = Descriptor(owning: first, "a terminal")
      (keyboard, terminal, ends) = (output, slave, [slave, slave, slave])
      // Opening it anew makes it the session's own.
      script += "exec <>/proc/self/fd/0; "
    } else {
      let (input, printing) = (try Descriptor.pipe(), try Descriptor.pipe())
      (output, keyboard, terminal) = (printing.reader, input.writer, nil)
      ends = [input.reader, printing.writer, printing.writer]
    }
    let words = prefix + ["/bin/sh", "-c", command]
    let arguments =
      script.isEmpty && prefix.isEmpty
      ? ["-c", command] : ["-c", script + #"exec "$@""#, "sh"] + words
    child = try Child(
      "/bin/sh", rawArguments: arguments.map { Array($0.utf8) },
      environment: bench.environment(home: home, pin: pin).map { Array($0.utf8) },
      descriptors: ends + [gate].compactMap { $0 }, folder: home)
  }

  var isAccepted: Bool { status == 0 && !wasCutOff }

  var ending: String {
    guard wasCutOff else { return "exited with \(status ?? -1)" }
    return printedCount > Run.mostBytes
      ? "printed more than 4 MiB"
      : "ran past the \(bench.program.secondsPerCommand) seconds of --timeout"
  }

  /// Without what differs from one account to the next.
  var text: String {
    String(decoding: printed, as: UTF8.self).replacingAll(home, with: "$HOME").replacingAll(
      pin, with: "$AUDIT_PIN")
  }

  func type() {
    // It may not want the PIN from here, and be gone.
    try? keyboard?.write(pin + (terminal == nil ? "\n" : "\r"))
    if terminal == nil { keyboard = nil }
    (timesTyped, hasPrintedSinceTyping, lastActivity, typedAt) = (
      timesTyped + 1, false, now, typedAt ?? now
    )
  }

  /// `mustEnd` is asked after each output, and about once a millisecond.
  @discardableResult func finish(killingIf mustEnd: (Run) throws -> Bool = { _ in false }) throws
    -> Run
  {
    if terminal == nil, timesTyped == 0 { type() }
    while try !hasEnded() {
      if try mustEnd(self) { return kill() }
      if isOutputOpen {
        Descriptor.waitForInput(from: [output], milliseconds: 1)
      } else {
        SystemClock.sleep(nanoseconds: 200_000)
      }
    }
    return self
  }

  /// Takes its output, and never waits.
  func hasEnded() throws -> Bool {
    guard status == nil else { return true }
    try bench.stopIfInterrupted()
    let isOver = child.hasEnded
    try readOutput()
    seconds = typedAt.map { now - $0 } ?? 0
    if isOver {
      status = child.wait()
    } else if now - started > Double(bench.program.secondsPerCommand)
      || printedCount > Run.mostBytes
    {
      wasCutOff = true
      kill()
    }
    if status == nil, terminal != nil, promptsToAnswer > 0 { try answerPrompt() }
    return status != nil
  }

  @discardableResult private func kill() -> Run {
    child.sendToGroup(SIGKILL)
    status = child.wait()
    return self
  }

  private func readOutput() throws {
    while isOutputOpen, printedCount <= Run.mostBytes, output.isReadable(withinMilliseconds: 0) {
      var buffer = [UInt8](repeating: 0, count: 16 << 10)
      let count = try buffer.withUnsafeMutableBytes { try output.read(into: $0) }
      printed += buffer.prefix(min(count, Run.keptBytes - printed.count))
      (isOutputOpen, printedCount, lastActivity) = (count > 0, printedCount + count, now)
      if count > 0 { hasPrintedSinceTyping = true }
    }
  }

  /// A program may throw away what was typed before it asked.
  private func answerPrompt() throws {
    let quiet = now - lastActivity
    guard quiet > 0.005 else { return }
    var modes = termios()
    tcgetattr(terminal?.number ?? -1, &modes)
    let isHidden = modes.c_lflag & tcflag_t(ECHO) == 0
    let hasPrompt = hasPrintedSinceTyping && printed.last != UInt8(ascii: "\n")
    let isAsking = timesTyped == 0 ? isHidden || hasPrompt || quiet > 1 : hasPrompt
    if timesTyped < promptsToAnswer, isAsking, try bench.processes.areIdle() {
      type()
    } else if timesTyped > 0, quiet > (timesTyped < promptsToAnswer ? 3 : 0.2),
      isHidden || hasPrompt
    {
      // Ctrl-D, for one that asks again.
      try? keyboard?.write("\u{4}")
      lastActivity = now
    }
  }
}

extension String {
  fileprivate func replacingAll(_ old: String, with new: String) -> String {
    split(separator: old, omittingEmptySubsequences: false).joined(separator: new)
  }
}
