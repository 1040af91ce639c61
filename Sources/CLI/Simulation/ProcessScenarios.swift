import Glibc
import Lockout
import Platform
import Sodium

/// Scenarios that run real processes, on the real clock.
extension ThrowawayWallet {
  private static let wrongPin: String = "000000\n"
  private static let wrongStatus: Int32 = 1

  func guessInParallel() throws -> Result {
    try begin(.real)
    // All 64 wait at their standard input before any is let go.
    let guessers = try (0..<64).map { _ in
      let pipe = try Descriptor.pipe()
      return (child: try start("verify", input: pipe.reader), input: pipe.writer)
    }
    return try judge {
      for guesser in guessers { try guesser.input.write(ThrowawayWallet.wrongPin) }
      return try guessers.count { guesser in
        try Interrupted.check()
        return guesser.child.wait() == ThrowawayWallet.wrongStatus
      }
    }
  }

  func guessThroughSetPin() throws -> Result {
    try begin(.real)
    return try judge {
      var checked = 0
      while checked < cutOff {
        let child = try start("set-pin", input: try holding(ThrowawayWallet.wrongPin + "482915\n"))
        guard child.wait() == ThrowawayWallet.wrongStatus else { break }
        checked += 1
      }
      return checked
    }
  }

  /// The first run is killed at the first byte of its answer, and the others ever later in the
  /// time that this took. With waits, most would be refused before there was a check to cut short.
  func killMidCheck() throws -> Result {
    try begin(.noWaits)
    var (answered, held, runTime) = (0, true, 0)
    let rounds = 20
    for round in 0..<rounds {
      let (output, started) = (try Descriptor.pipe(), SystemClock().uptime)
      let child = try start(
        "verify", input: try holding(ThrowawayWallet.wrongPin), output: output.writer)
      let millisecondsToLive = round == 0 ? 600_000 : runTime * (round + 5) / rounds / 1_000_000
      _ = output.reader.isReadable(withinMilliseconds: millisecondsToLive)
      child.send(SIGKILL)
      if round == 0 { runTime = SystemClock().uptime - started }
      child.wait()
      if output.reader.isReadable(withinMilliseconds: 0),
        try output.reader.readLine(limit: 4096)?.starts(with: "Wrong".utf8) == true
      {
        answered += 1
      }
      if try recordedFailures() < answered { held = false }
    }
    return (held && answered > 0, answered)
  }

  /// No guess checked at all would mean that the processes never got to the wallet.
  private func judge(_ guessing: () throws -> Int) throws -> Result {
    let start = SystemClock().uptime
    let checked = try guessing()
    let allowed = allowedGuesses(seconds: (SystemClock().uptime - start).secondsRoundedUp)
    return (try (1...allowed).contains(checked) && recordedFailures() >= checked, checked)
  }

  private func holding(_ text: String) throws -> Descriptor {
    let pipe = try Descriptor.pipe()
    try pipe.writer.write(text)
    return pipe.reader
  }
}
