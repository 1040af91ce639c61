import Backend
import Foundation
import TestSupport
import Testing

/// What the owner finds, and can do, after a faulted run.
private struct Aftermath: Equatable {
  let state: String
  let failures: Int?
  /// Nil if neither the old PIN nor the new one works.
  var workingPin: String?
  /// Of its daily limit, and whether `sign` then works by its second run.
  var leftToday = ""
  var signs = false
  /// In the ledger and its archive together. Nil if the ledger is damaged.
  var payments: Int? = 0
  /// The rest is as it stands once the phrase has set a PIN, or the command was run again.
  var releases: [String] = []
  /// Drafts and staged files.
  var leftovers: [String] = []
  var opensBackup = false
  var nextBackupStatus: Int32 = 0
  var secret = ""
  var secretStatus: Int32 = 0
  var enrolments = 0

  init(of sweep: Sweep, in box: Sandbox) throws {
    let status = try box.status()
    (state, failures) = (status.text("state") ?? "", status.number("failures"))
    if state == "not-set-up" {
      // What was cut short can be run again.
      let again = sweep.name == "restore" ? "restore copy" : "set-pin \(cheap)"
      try box.must("pinctl \(again) --seed-file phrase", rightPin)
    } else {
      // A commit clears the count. So with failures the old PIN is tried first, as it may have one attempt left.
      let both = failures ?? 0 > 0 ? [rightPin, newPin] : [newPin, rightPin]
      workingPin = try (sweep.setsPin ? both : [rightPin]).first { try box.verify($0).status == 0 }
      if sweep.payments > 0 || sweep.startsSigner, let workingPin {
        let run = try box.sh("pinctl payments --json --pin-file -", workingPin)
        payments = run.status == 0 ? (run.json["payments"] as? [Any])?.count : nil
        if payments == 0, box.has("old") {
          try box.must("HOME=$PWD/away pinctl restore old --backend file --seed-file phrase < pin")
          payments =
            try box.must("HOME=$PWD/away pinctl payments --csv --pin-file pin; rm -r away").bytes
            .count { $0 == 0x0a } - 1
        }
      }
      if !sweep.leftToday.isEmpty, let workingPin {
        let (pin, sign) = ("--pin-file <(echo \(workingPin))", "pinctl sign a tx")
        try box.must("cp -a .local before")
        let signer =
          try box.sh("pinctl signer show a --json \(pin)").json["signer"] as? [String: Any]
        leftToday = (signer?["left_today"] as? [String: String])?["ETH"] ?? "null"
        try box.must("rm -r .local; mv before .local")
        signs = try box.sh("\(sign) \(pin) || \(sign) \(pin)").status == 0
      }
      let phraseFile = workingPin == newPin ? sweep.newPhrase : "phrase"
      try box.must("pinctl reset-via-seed --seed-file \(phraseFile)", rightPin)
    }
    if sweep.releasesToCat || sweep.preparation.contains("secret get") {
      releases = try box.history().filter { $0["event"] as? String == "released" }
        .compactMap { $0["detail"] as? String }
    }
    // A limit binds the secret.
    if !sweep.leftToday.isEmpty { try box.sh("pinctl signer remove a --pin-file pin") }
    let run = try box.sh("pinctl secret get \(sweep.secretName) --pin-file pin")
    (secret, secretStatus) = (run.out, run.status)
    enrolments = try box.enrolments(in: sweep.backend)
    leftovers = try FileTree(at: box.path + "/.local").entries.keys.filter {
      $0.hasSuffix(".tmp") || $0.hasSuffix(".staged")
    }
    if let phraseFile = sweep.backupPhrase {
      nextBackupStatus = try box.sh("pinctl backup copy").status
      opensBackup =
        try box.sh(
          "for file in copy*; do pinctl restore --check $file < \(phraseFile) && exit; done"
        ).status == 0
    }
  }
}

@Suite struct CrashSweep {
  /// Each injection is held to every assertion. Recovering is the slow part, and is done once for
  /// each distinct state. `--thorough` does it once more for each fault that leads there.
  /// The rows that were added last are the likeliest to fail, and go first.
  @Test(arguments: Sweep.withSystem.reversed())
  func everyFaultLeavesTheOwnerAWayIn(sweep: Sweep) throws {
    let box = try Sandbox(for: sweep)
    let hasService = sweep.backend == .system
    // The service runs on, so its database is put back through SQLite.
    let database = "sqlite3 -cmd '.timeout 20000' system/pins.db"
    if hasService {
      // A wallet that the preparation deleted has left its enrolment.
      let ids = try box.must("pinctl leftovers --json | jq -r '.leftovers[].id'").out
      for id in ids.split(separator: "\n") { try box.must("pinctl leftovers --retire \(id)") }
      try box.must("\(database) '.backup saved.db'")
    }
    let start = try FileTree(at: box.path, ignoring: ["trace", "run", "system", "system.log"])
    var known: [WalletState: Aftermath] = [:]
    var recovered: Set<[AnyHashable]> = []
    let injections = try box.injections(for: sweep)
    #expect(injections.count >= 10)
    for injection in injections {
      let (fault, point) = (injection.fault, injection.point)
      try start.restore()
      if hasService { try box.must("\(database) '.restore saved.db'") }
      let run = try box.run(
        sweep.command, at: point, fault.injection, isFiltered: !sweep.startsSigner)
      let place = Comment(rawValue: "\(fault.injection) at \(point): \(run)")
      // 126 is for a fault in handing over to the program.
      try #require(
        ([0, 1] + fault.statuses + (hasService ? [69] : [])
          + (sweep.releasesToCat || sweep.command.hasPrefix("sign ") ? [126] : []))
          .contains(run.status), place
      )
      try #require(
        ["INJECTED", "killed by SIG"].contains(where: box.read("trace").contains), place)

      let tree = try start.readAgain()
      if sweep.damage.isEmpty {
        #expect(!tree.entries.keys.contains { $0.contains(".damaged-") }, place)
      }
      let state = WalletState(of: tree, since: start)
      // A state does not show the service's data.
      if hasService { known = [:] }
      let isAnew = isThorough && recovered.insert([state, fault.injection]).inserted
      let aftermath = try (isAnew ? nil : known[state]) ?? Aftermath(of: sweep, in: box)
      #expect(aftermath == known[state] ?? aftermath, "\(place): the state hides a difference")
      known[state] = aftermath
      try expectAWayIn(aftermath, sweep, fault, after: run, place)
    }
    print(
      "sweep \(sweep.testDescription): \(injections.count) injections, \(known.count) distinct states"
    )
  }

  private func expectAWayIn(
    _ after: Aftermath, _ sweep: Sweep, _ fault: Fault, after run: Run, _ place: Comment
  ) throws {
    try #require((sweep.states + ["ready"]).contains(after.state), place)
    if run.status == 1 || run.err.contains("Wrong") { #expect(after.failures == 1, place) }
    if fault.isInterrupt, !sweep.command.contains("wrong") {
      #expect([0, sweep.failuresBefore].contains(after.failures ?? 0), place)
    }
    if after.state != "not-set-up" {
      #expect((after.workingPin != nil) == (after.state == "ready"), place)
      if sweep.setsPin, run.status == 0 { #expect(after.workingPin == newPin, place) }
    }
    if sweep.preparation.contains("secret get") {
      #expect(after.releases.contains("'a' to standard output"), place)
    }
    if sweep.releasesToCat {
      #expect(run.out == (run.status == 0 ? "old" : ""), place)
      // A history that cannot be written stops nothing, and is never passed over in silence.
      if run.status == 0 {
        #expect(after.releases == ["'a' to cat"] || run.err.contains("Warning"), place)
      }
    }
    if !sweep.leftToday.isEmpty {
      #expect(sweep.leftToday.contains(after.leftToday), place)
      #expect(after.signs == !["null", "0"].contains(after.leftToday), place)
      if sweep.name == "sign", !run.out.isEmpty { #expect(after.leftToday == "0.74937", place) }
    }
    if after.workingPin != nil {
      let more = !sweep.command.hasPrefix("sign ") ? 0...0 : run.out.isEmpty ? 0...1 : 1...1
      #expect(more.contains((after.payments ?? -1) - sweep.payments), place)
    }
    #expect(after.leftovers == [], place)
    if sweep.backupPhrase != nil {
      #expect(after.nextBackupStatus == 0, place)
      #expect(after.opensBackup, place)
    }
    #expect(sweep.secret.contains(after.secret), place)
    #expect([0, 65].contains(after.secretStatus), place)
    if run.err.contains("are erased") { #expect(after.secret.isEmpty, place) }
    if sweep.name == "wipe", run.status == 1 {
      #expect(after.secret.isEmpty || run.err.contains("Warning"), place)
    }
    #expect(after.enrolments == 1, place)
  }

  @Test func aResetThatSucceedsDespiteAReadErrorOpensTheSecrets() throws {
    let box = try Sandbox()
    try box.prepareSweep("")
    try box.save()
    let reset = "reset-via-seed --seed-file phrase --new-pin-file new"
    for (point, call) in try box.numberedCalls(of: reset, calls: "openat")
    where call.file == "secrets" {
      try box.restore()
      let pin = try box.run(reset, at: point, "error=EIO").status == 0 ? "new" : "pin"
      #expect(try box.sh("pinctl secret get a --pin-file \(pin)").out == "old", "\(point)")
    }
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
          let run = try box.run("verify --pin-file \(file)", at: point, fault, tracesAll: true)
          return run.description + box.callNames().joined(separator: " ")
        })
      guard try box.failures() == 0 else { continue }
      uncounted += 1
      #expect(right == wrong, "\(point)")
    }
    #expect(uncounted >= 4)
  }

  @Test(
    arguments: [
      (BackendKind.file, BackendKind.tpm), (.tpm, .keyring), (.keyring, .server), (.server, .file),
      (.tpm, .tpm),
    ] + (isRoot ? [(.file, .system)] : []))
  func aKilledMoveKeepsEverythingAndLeavesNothing(from: BackendKind, to: BackendKind) throws {
    let box = try Sandbox()
    for kind in Set([from, to]) { _ = try box.startBackend(kind) }
    try box.prepareSweep(box.options(for: from))
    let key = try box.must("pinctl public-key").out
    let move = "set-pin --pin-file pin --new-pin-file pin --allow-weak \(box.options(for: to))"
    // A write that is not to a helper or a service goes to a temporary file, which the next rename shows.
    let points = try box.numberedCalls(of: move, calls: "write|sendto|rename.*").filter {
      isThorough || !$0.call.isWriteToDraft
    }
    for (point, _) in points {
      if from == .server { try box.invite() }
      try box.must(
        "pinctl set-pin --pin-file pin --new-pin-file pin --allow-weak \(box.options(for: from))")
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

extension Sandbox {
  /// The names of the calls in the last trace, without the wait for the thread that clears the
  /// hash's pages. Joining a thread makes a `futex` call only if it is still running, which is up to
  /// the scheduler. That call is known by its address, so any other `futex` stays in the list.
  fileprivate func callNames() -> [Substring] {
    let calls = tracedCalls
    let joins = calls.filter { $0.name.hasPrefix("clone") }
      .compactMap { $0.line.firstMatch(of: /child_tid(?:ptr)?=(0x\w+)/) }
      .map { "futex(\($0.1), FUTEX_WAIT" }
    return calls.filter { !joins.contains(where: $0.line.hasPrefix) }.map(\.name)
  }
}
