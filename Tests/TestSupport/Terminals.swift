import Foundation
import Platform

/// A command on a real pseudo-terminal, with every byte that it writes there.
package final class PseudoTerminal {
  private let box: Sandbox
  private let master: Descriptor
  private let slave: Descriptor
  private var received: [UInt8] = []
  private var seen = 0
  package let child: Child

  package init(_ command: String, in box: Sandbox, columns: Int = 80, rows: Int = 24) throws {
    self.box = box
    var (first, second) = (Int32(0), Int32(0))
    var size = winsize(ws_row: UInt16(rows), ws_col: UInt16(columns), ws_xpixel: 0, ws_ypixel: 0)
    try systemCall("open", "a terminal") { openpty(&first, &second, nil, nil, &size) }
    (master, slave) = (Descriptor(owning: first, "master"), Descriptor(owning: second, "slave"))
    // Opening it anew makes it the controlling terminal of the child's session.
    child = try box.shell("exec <>/proc/self/fd/0; exec \(command)", [slave, slave, slave])
  }

  package var output: String {
    while let bytes = master.receive(withinMilliseconds: 0), !bytes.isEmpty { received += bytes }
    return String(decoding: received, as: UTF8.self)
  }

  package var echoes: Bool {
    var modes = termios()
    tcgetattr(slave.number, &modes)
    return modes.c_lflag & tcflag_t(ECHO | ICANON) == tcflag_t(ECHO | ICANON)
  }

  /// Waits for text that comes after the last text waited for, and then types.
  package func expect(_ text: String, then keys: String = "") throws {
    try eventually("'\(text)' in \(output.suffix(900).debugDescription)") {
      _ = output
      guard let range = received[seen...].firstRange(of: Array(text.utf8)) else { return false }
      seen = range.upperBound
      return true
    }
    try type(keys)
  }

  package func type(_ keys: String) throws { try master.write(keys) }

  /// Answers each of these prompts whenever it comes, until the command ends.
  package func finish(answering answers: [String: String]) throws -> Int32 {
    while !child.hasEnded {
      // Between prompts, others' programs run. Monero's takes half a minute on a busy machine.
      try eventually("a prompt after \(output.suffix(900).debugDescription)", within: 180) {
        _ = output
        for (prompt, keys) in answers {
          guard let range = received[seen...].firstRange(of: Array(prompt.utf8)) else { continue }
          seen = range.upperBound
          try type(keys)
          return true
        }
        return child.hasEnded
      }
    }
    return child.wait()
  }

  package func finish() throws -> Int32 {
    try eventually("the end of \(output.suffix(900).debugDescription)") {
      var info = siginfo_t()
      waitid(P_PID, id_t(child.id), &info, WEXITED | WNOHANG | WNOWAIT)
      return !output.isEmpty && info.si_signo != 0
    }
    return child.wait()
  }
}

/// An interactive shell in tmux, for what the user really sees.
package final class Screen {
  private let box: Sandbox

  package init(in box: Sandbox, rows: Int = 24, shell: String = "env PS1='ready> ' bash --norc")
    throws
  {
    self.box = box
    try box.start("tmux -u -S tmux -f /dev/null -D")
    try eventually("tmux starts") { box.has("tmux") }
    try box.must("tmux -S tmux new-session -d -x 80 -y \(rows) \(shell)")
    try wait(for: "ready>")
  }

  deinit { _ = try? box.sh("tmux -S tmux kill-server") }

  /// With the scrollback.
  package var text: String { (try? box.must("tmux -S tmux capture-pane -p -S -").out) ?? "" }

  package func wait(for words: String) throws {
    try eventually("'\(words)' on\n\(text)") { text.contains(words) }
  }

  package func type(_ keys: String) throws {
    try box.must(
      "tmux -S tmux send-keys -H " + keys.utf8.map { String($0, radix: 16) }.joined(separator: " "))
  }

  package func click(_ label: String) throws {
    let lines = try box.must("tmux -S tmux capture-pane -p").out.components(separatedBy: "\n")
    guard let row = lines.firstIndex(where: { $0.contains(label) }),
      let range = lines[row].range(of: label)
    else {
      throw TestFailure("no \(label) on\n\(text)")
    }
    let place = "\(lines[row][..<range.lowerBound].count + 3);\(row + 1)"
    try type("\u{1b}[<0;\(place)M\u{1b}[<0;\(place)m")
  }
}
