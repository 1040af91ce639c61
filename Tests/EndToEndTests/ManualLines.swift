import Foundation
import TestSupport

/// The `sh` blocks under a heading of a page, as they stand.
func shellBlocks(of page: String, under heading: String) throws -> [String] {
  let text = try String(contentsOfFile: projectRoot + "/" + page, encoding: .utf8)
  guard let start = text.range(of: heading + "\n") else { throw TestFailure("no \(heading)") }
  let section = text[start.upperBound...].components(separatedBy: "\n## ")[0]
  return section.components(separatedBy: "```sh\n").dropFirst().map {
    $0.components(separatedBy: "```")[0]
  }
}

extension Sandbox {
  /// Runs lines at a terminal, with somebody who types the PIN and a wallet's password. Returns the screen.
  @discardableResult
  func follow(_ lines: String, password: String = "") throws -> String {
    try write("lines", lines)
    let terminal = try PseudoTerminal(
      "env PINCTL_PLAIN=1 bash -e -o pipefail lines", in: self, rows: 100)
    let status = try terminal.finish(answering: [
      "remaining): ": rightPin + "\r", "Secret: ": password + "\r",
      "Secret again: ": password + "\r", "Password:": password + "\r", "(Enter skips): ": "\r",
      "Which? [p] ": "yes\r", "Choose a new PIN": rightPin + "\r",
      "Enter it again: ": rightPin + "\r",
      "[G/e] ": "e\r", "first word): ": phrase + "\r", "a row)\r\nhunter2": " ",
    ])
    guard status == 0 else { throw TestFailure("\(lines): exit \(status): \(terminal.output)") }
    return terminal.output
  }
}
