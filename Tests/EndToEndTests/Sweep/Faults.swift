import Foundation
import TestSupport
import Testing

struct Fault: Sendable, CustomTestStringConvertible {
  static let changes = "write|fsync|rename.*|flock|unlink.*"
  static let reads = "openat|read"

  /// As strace spells it.
  let injection: String
  var calls = changes
  /// The exit status of a command that it ends.
  var statuses: [Int32] = [74, 125]

  var testDescription: String { "\(injection) at \(calls)" }
  var isInterrupt: Bool { ["signal=INT", "signal=TERM"].contains(injection) }

  static let crashes = [
    Fault(injection: "signal=KILL", statuses: [137]), Fault(injection: "error=ENOSPC"),
    Fault(injection: "error=EIO"),
  ]
  static let all =
    crashes + [
      Fault(injection: "signal=INT", statuses: [130]),
      Fault(injection: "signal=TERM", statuses: [143]),
      Fault(injection: "error=EIO", calls: reads), Fault(injection: "error=EACCES", calls: reads),
    ]
}

/// One line of strace's output.
struct TracedCall {
  let line: String

  var name: Substring { line.prefix { $0 != "(" } }

  /// The last part of the path that it acts on, without the random name of an enrolment or a counter.
  var file: String {
    let path = line.firstMatch(of: name.hasPrefix("open") ? /"(.*?)"/ : /[<"](.*?)[>"]/)?.1 ?? ""
    return (path.split(separator: "/").last ?? "").replacing(/[0-9a-f]{32}|\[\d+\]/, with: "")
      .description
  }

  /// Whichever call of a job fails, the same code gets the error.
  var job: Substring {
    if file.hasSuffix(".tmp"), ["openat", "write", "fsync"].contains(name) { return "fill" }
    return name == "openat" ? "read" : name
  }

  var isWriteToDraft: Bool { name == "write" && file.hasSuffix(".tmp") }

  /// Only these change what a later command finds.
  var changesAName: Bool { name.hasPrefix("rename") || name.hasPrefix("unlink") }
}

extension Sandbox {
  /// pinctl's own calls in the last trace, without those of a program that it became.
  var tracedCalls: [TracedCall] {
    let calls = read("trace").components(separatedBy: "\n").filter { $0.first?.isLetter == true }
      .map(TracedCall.init)
    return Array(calls.drop { $0.name == "execve" }.prefix { $0.name != "execve" })
  }

  /// Runs a command, and returns its system calls of these kinds, with the paths of their descriptors.
  func trace(_ command: String, calls: String) throws -> [TracedCall] {
    try sh("strace -y -s 0 -o trace -e 'trace=/^(execve|\(calls))$' pinctl \(command)")
    return tracedCalls
  }

  /// Each of the command's system calls of these kinds, as strace names them.
  func faultPoints(of command: String, calls: String = Fault.changes) throws -> [String] {
    try numberedCalls(of: command, calls: calls).map(\.point)
  }

  func numberedCalls(of command: String, calls: String) throws -> [(
    point: String, call: TracedCall
  )] {
    var counts: [Substring: Int] = [:]
    return try trace(command, calls: calls).compactMap { call in
      counts[call.name, default: 0] += 1
      // A debug build's loader opens libraries before pinctl has started. How many reads a signer's output
      // takes is up to the scheduler.
      let isOfPipe = call.name == "read" && call.line.contains("<pipe:")
      return call.line.contains("ENOENT") || call.line.contains(".so") || isOfPipe
        ? nil : ("\(call.name):when=\(counts[call.name] ?? 0)", call)
    }
  }

  /// Only the failing call is traced, unless `tracesAll`. `isFiltered` is faster, and would reach helpers too.
  func run(
    _ command: String, at point: String, _ fault: String, tracesAll: Bool = false,
    isFiltered: Bool = false
  ) throws
    -> Run
  {
    let traced = tracesAll ? "all" : point.prefix { $0 != ":" }
    // A filter in the kernel spares a stop at every other call, but cannot deliver a signal.
    let filter = fault.hasPrefix("error") && isFiltered ? "-f --seccomp-bpf" : ""
    return try sh(
      "exec strace \(filter) -o trace -e trace=\(traced) -e inject=\(point):\(fault) pinctl \(command)"
    )
  }
}
