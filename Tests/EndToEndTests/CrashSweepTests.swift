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
  /// Run before the command, to damage the wallet.
  var damage = ""
  /// Run before the command, for a file that it needs.
  var preparation = ""
  /// The file with the phrase that goes with the PIN `new`.
  var newPhrase = "phrase"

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
      name: "reset of a damaged wallet",
      command: "reset-via-seed --seed-file phrase --new-pin-file new",
      setsPin: true, states: ["damaged"],
      damage: "cd .local/share/pinctl/default; truncate -s 130 keys; mv secrets secrets.damaged-1"),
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
    Sweep(
      name: "rotate", command: "rotate --pin-file pin --new-pin-file new --seed-file other",
      setsPin: true, preparation: "pinctl secret get a --pin-file pin; pinctl backup copy",
      newPhrase: "other"),
    Sweep(name: "backup", command: "backup copy --force"),
    Sweep(
      name: "restore", command: "restore copy --seed-file phrase --new-pin-file new", setsPin: true,
      states: ["not-set-up"],
      preparation: "pinctl secret get a --pin-file pin; pinctl backup copy; rm -r .local"),
    Sweep(
      name: "history", command: "history --pin-file pin",
      preparation: "pinctl secret get a --pin-file pin"),
    Sweep(name: "exec", command: "exec a --pin-file wrong --stdin -- cat"),
    Sweep(name: "confirm", command: "confirm phrase --pin-file pin"),
    Sweep(name: "fingerprint enable", command: "fingerprint enable --pin-file pin"),
    Sweep(
      name: "destroy", command: "destroy --yes --pin-file pin", secret: ["old", ""],
      states: ["damaged", "not-set-up"]),
  ]
}

extension Sandbox {
  /// Each of the command's system calls of these kinds, as strace names them.
  func faultPoints(
    of command: String, calls: String = Fault.changes
  ) throws -> [String] {
    try sh("strace -y -o trace -e 'trace=/^(\(calls))$' pinctl \(command)")
    var counts: [Substring: Int] = [:]
    return read("trace").split(separator: "\n").compactMap { line in
      guard let call = line.firstMatch(of: /^(\w+)\(/)?.1 else { return nil }
      counts[call, default: 0] += 1
      // A debug build's loader opens libraries before pinctl has started.
      return line.contains("ENOENT") || line.contains(".so")
        ? nil : "\(call):when=\(counts[call] ?? 0)"
    }
  }

  func run(_ command: String, at point: String, _ fault: String) throws -> Run {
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
    try must("echo \(newPin) > new; echo \(wrongPin) > wrong; echo \(otherPhrase) > other")
    guard let options else { return }
    try enrol("--delay 0 " + options)
    try must("pinctl secret set a --pin-file pin", "old")
  }
}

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

@Suite struct CrashSweep {
  @Test(arguments: Sweep.all, Fault.all)
  func everyFaultLeavesTheOwnerAWayIn(sweep: Sweep, fault: Fault) throws {
    let box = try Sandbox()
    try box.prepareSweep(sweep.options)
    for script in [sweep.preparation, sweep.damage] where !script.isEmpty { try box.must(script) }
    try box.save()
    let untouched = try box.files()
    let points = try box.faultPoints(of: sweep.command, calls: fault.calls)
    #expect(points.count >= 9)
    var isUntouched = false
    var hasCheckedUntouched = false
    for point in points {
      if !isUntouched { try box.restore() }
      let run = try box.run(sweep.command, at: point, fault.injection)
      let place = Comment(rawValue: "\(point): \(run)")
      try #require(([0, 1] + fault.statuses).contains(run.status), place)
      try #require(box.read("trace").contains(/INJECTED|killed by SIG/), place)

      // Many faults leave every byte as it was, and one look at that wallet is enough.
      let files = try box.files()
      isUntouched = files == untouched && run.status > 1 && !run.err.contains("Wrong")
      if isUntouched, hasCheckedUntouched { continue }
      hasCheckedUntouched = hasCheckedUntouched || isUntouched
      isUntouched = false
      if sweep.damage.isEmpty { #expect(!files.contains(".damaged-"), place) }
      try expectAWayIn(box, sweep, fault, after: run, place)
    }
  }

  private func expectAWayIn(
    _ box: Sandbox, _ sweep: Sweep, _ fault: Fault, after run: Run, _ place: Comment
  ) throws {
    let status = try box.status()
    let state = status.text("state") ?? ""
    try #require((sweep.states + ["ready"]).contains(state), place)
    if run.status == 1 || run.err.contains("Wrong") {
      #expect(status.number("failures") == 1, place)
    }
    if fault.isInterrupt, !sweep.command.contains("wrong") {
      #expect(status.number("failures") ?? 0 == 0, place)
    }

    if state == "not-set-up" {
      // What was cut short can be run again.
      let again = sweep.name == "restore" ? "restore copy" : "set-pin \(cheap)"
      try box.must("pinctl \(again) --seed-file phrase", rightPin)
    } else {
      let works = try (sweep.setsPin ? [newPin, rightPin] : [rightPin]).first {
        try box.verify($0).status == 0
      }
      #expect((works != nil) == (state == "ready"), place)
      if sweep.setsPin, run.status == 0 { #expect(works == newPin, place) }
      let phraseFile = works == newPin ? sweep.newPhrase : "phrase"
      try box.must("pinctl reset-via-seed --seed-file \(phraseFile)", rightPin)
    }
    if sweep.preparation.contains("secret get") {
      #expect(try box.sh("pinctl history --pin-file pin").out.contains("'a' to standard"), place)
      #expect(!box.has(box.data + "/secrets.staged"), place)
    }
    let secret = try box.sh("pinctl secret get a --pin-file pin")
    #expect(sweep.secret.contains(secret.out) && [0, 65].contains(secret.status), place)
    if run.err.contains("are erased") { #expect(secret.out.isEmpty, place) }
    if sweep.name == "wipe", run.status == 1 {
      #expect(secret.out.isEmpty || run.err.contains("Warning"), place)
    }
    #expect(try box.enrolments(in: .file) == 1, place)
  }

  /// Until the guess is on the disk, nothing that pinctl does may depend on whether it is right.
  @Test(arguments: Fault.crashes.map(\.injection))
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
