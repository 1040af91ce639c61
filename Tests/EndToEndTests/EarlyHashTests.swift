import Foundation
import Platform
import TestSupport
import Testing

/// Each hash ends by freeing its 19 MiB.
@Suite(.waitsInRealTime, .enabled(if: Background<Void>.hasOwnCore)) struct AnswerAtEnter {
  /// Types the digits, lets the hash end, and returns the pad with the system calls of its main thread so far.
  private func padBeforeEnter(_ pin: String, in box: Sandbox) throws -> (PseudoTerminal, [String]) {
    try box.must("rm -f trace")
    let terminal = try PseudoTerminal("strace -f -o trace pinctl verify", in: box)
    try terminal.expect("Type or click", then: pin)
    try eventually("a hash ends") { box.read("trace").contains(/munmap\(0x\w+, 19922944/) }
    let lines = box.read("trace").split(separator: "\n").map {
      $0.split(separator: " ", maxSplits: 1)
    }
    let names = lines.filter { $0[0] == lines[0][0] }.compactMap {
      $0.last?.prefixMatch(of: /\ *(\w+)\(/)?.1
    }
    // How often it waits, and for which thread, is up to the scheduler.
    return (
      terminal,
      names.filter { !["ppoll", "rt_sigprocmask", "futex"].contains($0) }.map(String.init)
    )
  }

  @Test func beforeEnterNothingIsCountedAndRightAndWrongLookTheSame() throws {
    let box = try Sandbox(wallet: "")
    let files = try box.files()
    let (right, rightCalls) = try padBeforeEnter(rightPin, in: box)
    let screen = right.output
    try right.type("\u{4}")
    #expect(try right.finish() == 65)
    let (wrong, wrongCalls) = try padBeforeEnter(wrongPin, in: box)
    #expect(wrong.output == screen)
    #expect(wrongCalls == rightCalls)
    #expect(try box.files() == files)
    try wrong.type("\r")
    #expect(try wrong.finish() == 1)
    #expect(
      box.read("trace").ranges(of: /munmap\(0x\w+, 19922944/).count == 1, "Enter hashes no more")
  }

  @Test func underAMemoryLimitItWaitsForEnter() throws {
    let box = try Sandbox(wallet: "")
    let terminal = try PseudoTerminal(
      "strace -f -o trace prlimit --as=\(2 << 30) pinctl verify", in: box)
    try terminal.expect("Type or click", then: wrongPin)
    try terminal.expect("● ● ● ● ● ●", then: "\u{15}" + rightPin + "\r")
    #expect(try terminal.finish() == 0)
    #expect(box.read("trace").ranges(of: /munmap\(0x\w+, 19922944/).count == 1)
  }
}
