import Backend
import Foundation
import TestSupport
import Testing

/// A command to cut short at each of its system calls. To add one, add a row to `all`.
struct Sweep: Sendable, CustomTestStringConvertible {
  let name: String
  let command: String
  /// For the wallet that it starts from, which holds the secret `a` as "old". Nil for no wallet.
  var options: String? = ""
  /// Whether the PIN `new` may be in force afterwards.
  var setsPin = false
  /// What `a` may be afterwards; "" if it may be gone.
  var secret = ["old"]
  /// What else the state may be afterwards, besides ready.
  var states: [String] = []

  var testDescription: String { name }

  static let all = [
    Sweep(name: "verify", command: "verify --pin-file pin"),
    Sweep(
      name: "first set-pin", command: "set-pin --seed-file phrase --new-pin-file new \(cheap)",
      options: nil, setsPin: true, secret: [""], states: ["not-set-up"]),
    Sweep(name: "set-pin", command: "set-pin --pin-file pin --new-pin-file new", setsPin: true),
    Sweep(
      name: "reset-via-seed", command: "reset-via-seed --seed-file phrase --new-pin-file new",
      setsPin: true),
    Sweep(
      name: "right at the limit", command: "verify --pin-file pin",
      options: "--limit 1 --on-limit wipe", states: ["blocked"]),
    Sweep(
      name: "block", command: "verify --pin-file wrong", options: "--limit 1", states: ["blocked"]),
    Sweep(
      name: "wipe", command: "verify --pin-file wrong", options: "--limit 1 --on-limit wipe",
      secret: ["old", ""], states: ["blocked"]),
    Sweep(
      name: "secret set", command: "secret set a --force --pin-file pin < new",
      secret: ["old", newPin]),
    Sweep(name: "secret remove", command: "secret remove a --pin-file pin", secret: ["old", ""]),
    Sweep(name: "exec", command: "exec a --pin-file wrong --stdin -- cat"),
    Sweep(name: "confirm", command: "confirm phrase --pin-file pin"),
    Sweep(name: "fingerprint enable", command: "fingerprint enable --pin-file pin"),
    Sweep(
      name: "destroy", command: "destroy --yes --pin-file pin", secret: ["old", ""],
      states: ["damaged", "not-set-up"]),
  ]
}

extension Sandbox {
  /// Each write, fsync, rename, lock and removal of the command, as strace names them.
  fileprivate func faultPoints(
    of command: String, calls: String = "write|fsync|rename.*|flock|unlink.*"
  ) throws -> [String] {
    try sh("strace -o trace -e 'trace=/^(\(calls))$' pinctl \(command)")
    var counts: [Substring: Int] = [:]
    return read("trace").split(separator: "\n").compactMap { line in
      guard let call = line.firstMatch(of: /^(\w+)\(/)?.1 else { return nil }
      counts[call, default: 0] += 1
      return line.contains("ENOENT") ? nil : "\(call):when=\(counts[call] ?? 0)"
    }
  }

  fileprivate func run(_ command: String, at point: String, _ fault: String) throws -> Run {
    try sh("exec strace -o trace -e inject=\(point):\(fault) pinctl \(command)")
  }

  /// The names of the calls in the last trace, without the wait for the thread that clears the
  /// hash's pages. Joining a thread makes a `futex` call only if it is still running, which is up to
  /// the scheduler. That call is known by its address, so any other `futex` stays in the list.
  fileprivate func tracedCalls() -> [Substring] {
    let trace = read("trace")
    let joins = trace.matches(of: /child_tid(?:ptr)?=(0x\w+)/).map { "futex(\($0.1), FUTEX_WAIT" }
    return trace.split(separator: "\n")
      .filter { line in !joins.contains(where: line.hasPrefix) }
      .compactMap { $0.firstMatch(of: /^(\w+)\(/)?.1 }
  }

  fileprivate func prepareSweep(_ options: String?) throws {
    try must("echo \(newPin) > new; echo \(wrongPin) > wrong")
    guard let options else { return }
    try enrol("--delay 0 " + options)
    try must("pinctl secret set a --pin-file pin", "old")
  }
}

private let faults = ["signal=KILL", "error=ENOSPC", "error=EIO"]

@Suite struct CrashSweep {
  @Test(arguments: Sweep.all, faults)
  func everyFaultLeavesTheOwnerAWayIn(sweep: Sweep, fault: String) throws {
    let box = try Sandbox()
    try box.prepareSweep(sweep.options)
    try box.save()
    let points = try box.faultPoints(of: sweep.command)
    #expect(points.count >= 9)
    for point in points {
      try box.restore()
      let run = try box.run(sweep.command, at: point, fault)
      let (status, place) = (try box.status(), Comment(rawValue: "\(point): \(run)"))
      let state = status.text("state") ?? ""
      try #require(
        [0, 1, 74, 125, 137].contains(run.status) && box.read("trace").contains(/INJECTED|SIGKILL/),
        place)
      try #require((sweep.states + ["ready"]).contains(state), place)
      if run.status == 1 || run.err.contains("Wrong") {
        #expect(status.number("failures") == 1, place)
      }

      if state == "not-set-up" {
        try box.enrol()
      } else {
        let works = try (sweep.setsPin ? [newPin, rightPin] : [rightPin]).first {
          try box.verify($0).status == 0
        }
        #expect((works != nil) == (state == "ready"), place)
        if sweep.setsPin, run.status == 0 { #expect(works == newPin, place) }
        try box.must("pinctl reset-via-seed", phrase, rightPin)
      }
      let secret = try box.sh("pinctl secret get a --pin-file pin")
      #expect(sweep.secret.contains(secret.out) && [0, 65].contains(secret.status), place)
      if sweep.name == "wipe", run.status == 1 {
        #expect(secret.out.isEmpty || run.err.contains("Warning"), place)
      }
      #expect(try box.enrolments(in: .file) == 1, place)
    }
  }

  /// Until the guess is on the disk, nothing that pinctl does may depend on whether it is right.
  @Test(arguments: faults)
  func anUncountedGuessLooksTheSameRightOrWrong(fault: String) throws {
    let box = try Sandbox()
    try box.prepareSweep("")
    try box.save()
    var uncounted = 0
    for point in try box.faultPoints(of: "verify --pin-file wrong") {
      let (right, wrong) = try { ($0[0], $0[1]) }(
        ["pin", "wrong"].map { file in
          try box.restore()
          let run = try box.run("verify --pin-file \(file)", at: point, fault)
          return run.description + box.tracedCalls().joined(separator: " ")
        })
      guard try box.failures() == 0 else { continue }
      uncounted += 1
      #expect(right == wrong, "\(point)")
    }
    #expect(uncounted >= 4)
  }

  @Test(arguments: [
    (BackendKind.file, BackendKind.tpm), (.tpm, .keyring), (.keyring, .server), (.server, .file),
    (.tpm, .tpm),
  ])
  func aKilledMoveKeepsEverythingAndLeavesNothing(from: BackendKind, to: BackendKind) throws {
    let box = try Sandbox()
    for kind in Set([from, to]) { _ = try box.startBackend(kind) }
    try box.prepareSweep(box.options(for: from))
    let key = try box.must("pinctl public-key").out
    let move = "set-pin --pin-file pin --new-pin-file pin \(box.options(for: to))"
    for point in try box.faultPoints(of: move, calls: "write|rename.*") {
      if from == .server { try box.invite() }
      try box.must("pinctl set-pin --pin-file pin --new-pin-file pin \(box.options(for: from))")
      #expect(try Set([from, to]).map(box.enrolments).reduce(0, +) == 1, "before \(point)")
      if to == .server { try box.invite() }
      #expect(try box.run(move, at: point, "signal=KILL").status == 137, "\(point)")
      #expect(
        try box.must("pinctl secret get a --pin-file pin; pinctl public-key").out == "old" + key,
        "\(point)")
    }
    try box.must("pinctl destroy --yes --pin-file pin")
    #expect(try Set([from, to]).map(box.enrolments).reduce(0, +) == 0)
  }
}
