import Glibc
import Platform
import Sodium

/// A running pinentry, which shows one window at a time. It ends with this value.
///
/// It is never sent `allow-external-password-cache` or `SETKEYINFO`, without which it offers no password store.
package final class Pinentry {
  package enum Failure: Error {
    case cancelled, timedOut
    /// It ended, found no display, or does not speak the protocol.
    case broken
  }

  package struct Window {
    package var lines: [String]
    package var prompt: String = ""
    /// What was wrong with the last answer.
    package var complaint: String?
    package var seconds: Int = 120

    package init(_ lines: [String]) { self.lines = lines }

    /// A longer line of the protocol ends the program, and more rows leave a small screen.
    package var fits: Bool {
      Pinentry.line("SETDESC", lines).utf8.count <= 1000 && lines.count <= 28
    }
  }

  private let child: Child
  private let requests: Descriptor
  private let replies: Descriptor

  package init(path: String) throws {
    (child, requests, replies) = try Pinentry.start(path)
    _ = try reply(withinSeconds: 20)
    try set("SETTITLE", ["pinctl"])
  }

  /// A script may stand between us and the program.
  deinit { child.sendToGroup(SIGKILL) }

  /// Whether its window grows with the text. That of FLTK cuts it after four rows, and others were not seen.
  package func showsAllRows() throws -> Bool {
    try send("GETINFO flavor")
    let flavor: SecretBytes
    do { flavor = try reply(withinSeconds: 20) } catch Failure.broken { return false }
    return ["gtk2", "gnome3", "qt", "qt5", "qt6"].contains(String(decoding: flavor, as: UTF8.self))
  }

  /// What is typed is not shown. `interjection` may end the wait by throwing.
  package func ask(_ window: Window, interjection: (any Interjection)? = nil) throws -> SecretBytes
  {
    try set("SETPROMPT", [window.prompt])
    try window.complaint.map { try set("SETERROR", [$0]) }
    return try show(window, by: "GETPIN", interjection)
  }

  /// Returns once it is dismissed, or its time is up.
  package func tell(_ window: Window) throws { _ = try show(window, by: "MESSAGE", nil) }

  private func show(_ window: Window, by command: String, _ interjection: (any Interjection)?)
    throws
    -> SecretBytes
  {
    precondition(window.fits)
    try set("SETDESC", window.lines)
    try send(command)
    // A pinentry does not notice that its caller has gone, so a signal must let us end it first.
    return try Process.catchingInterrupts {
      try reply(withinSeconds: window.seconds, interjection)
    }
  }

  private func set(_ command: String, _ lines: [String]) throws {
    try send(Pinentry.line(command, lines))
    _ = try reply(withinSeconds: 20)
  }

  private func send(_ line: String) throws {
    do { try requests.write(line + "\n") } catch { throw Failure.broken }
  }

  /// The data lines before an `OK`. We keep the time ourselves, since not every front end does.
  private func reply(withinSeconds seconds: Int, _ interjection: (any Interjection)? = nil) throws
    -> SecretBytes
  {
    let (data, line) = (SecretBytes(), SecretBytes())
    let deadline = SystemClock().uptime + seconds * Instant.second
    while true {
      while !replies.isReadable(withinMilliseconds: 0) {
        Descriptor.waitForInput(
          from: [replies] + [interjection?.source].compactMap { $0 }, milliseconds: 200)
        if let signal = Process.interrupt { throw Interrupted(signal: signal) }
        guard SystemClock().uptime < deadline else { throw Failure.timedOut }
        if interjection?.source?.isReadable(withinMilliseconds: 0) == true {
          try interjection?.listen()
        }
      }
      guard data.count + line.count < 1 << 16, try line.append(upTo: 1, replies.read) == 1 else {
        throw Failure.broken
      }
      guard line.last == UInt8(ascii: "\n") else { continue }
      line.dropLineEnd()
      if line.starts(with: "OK".utf8) { return data }
      if line.starts(with: "D ".utf8) {
        try Pinentry.unescape(line.dropFirst(2), into: data)
      } else if !line.starts(with: "S ".utf8), !line.starts(with: "#".utf8) {
        throw Pinentry.failure(in: line)
      }
      line.truncate(to: 0)
    }
  }

  /// The low 16 bits of an `ERR` line's number are a code of libgpg-error.
  private static func failure(in line: SecretBytes) -> Failure {
    guard line.starts(with: "ERR ".utf8) else { return .broken }
    let number = Int(String(decoding: line.dropFirst(4).prefix { $0 != 0x20 }, as: UTF8.self))
    switch number.map({ $0 & 0xffff }) {
    case 99, 114, 198: return .cancelled
    case 62: return .timedOut
    default: return .broken
    }
  }

  private static func unescape(_ text: Slice<SecretBytes>, into data: SecretBytes) throws {
    var rest = text
    while let byte = rest.popFirst() {
      guard byte == UInt8(ascii: "%") else {
        data.append(byte)
        continue
      }
      guard let meant = SecretBytes(hex: rest.prefix(2)), meant.count == 1 else {
        throw Failure.broken
      }
      data.append(contentsOf: meant)
      rest = rest.dropFirst(2)
    }
  }

  private static func line(_ command: String, _ lines: [String]) -> String {
    let escapes: [Unicode.Scalar: String] = ["%": "%25", "\n": "%0A", "\r": "%0D", "\0": " "]
    let text = lines.joined(separator: "\n").unicodeScalars.map { escapes[$0] ?? String($0) }
    return command + " " + text.joined()
  }

  /// The child's ends of the pipes close with this call.
  private static func start(_ path: String) throws -> (Child, Descriptor, Descriptor) {
    let (requests, replies) = (try Descriptor.pipe(), try Descriptor.pipe())
    let child = try Child(
      path, environment: DebugSwitches.environmentWithoutThem,
      descriptors: [
        requests.reader, replies.writer, try Descriptor(open: "/dev/null", flags: O_WRONLY),
      ])
    return (child, requests.writer, replies.reader)
  }
}

/// A signal came while a window was open.
package struct Interrupted: Error {
  package let signal: Int32
}
