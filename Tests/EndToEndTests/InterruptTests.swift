import Backend
import Foundation
import Platform
import TestSupport
import Testing

extension Sandbox {
  /// Kills a check of the right PIN once it is counted, and before the backend has seen it.
  fileprivate func killRightPin() throws {
    let run = try sh("exec strace -o trace -e inject=fsync:signal=KILL:when=2 pinctl verify < pin")
    guard run.status == 137 else { throw TestFailure("it was not killed: \(run)") }
  }

  /// Makes each of a running service's fsyncs take this long.
  fileprivate func slowDisk(of service: Child, milliseconds: Int) throws {
    try start(
      "strace -f -p \(service.id) -o /dev/null -e inject=fsync,fdatasync:delay_enter=\(milliseconds)ms",
      log: "slow.log")
    try eventually("strace attaches") { read("slow.log").contains("attached") }
  }
}

/// A right PIN costs nothing, whatever happens around it.
@Suite struct RightPin {
  @Test(arguments: BackendKind.testable, ["INT", "TERM", "HUP", "QUIT"])
  func aSignalWaitsUntilTheAttemptIsSettled(kind: BackendKind, signal: String) throws {
    let box = try Sandbox(backend: kind, "--limit 1")
    let run = try box.sh(
      "exec strace -o trace -e inject=fsync:signal=\(signal):when=2 pinctl verify < pin")
    #expect(run.status > 128, "\(run)")
    #expect(box.read("trace").contains("killed by SIG\(signal)"), "\(run)")
    #expect(try box.failures() == 0)
  }

  @Test func aSignalDuringTheHashActsAtOnce() throws {
    let box = try Sandbox(wallet: "")
    // The signal comes as the hash gives its memory back, which is known by its size.
    try box.must("strace -o calls -e trace=munmap pinctl verify < pin")
    let calls = box.read("calls").split(separator: "\n")
    let hash = try #require(calls.firstIndex { $0.contains("\(19 << 20)") }) + 1
    let before = try box.files()
    let run = try box.sh(
      "exec strace -o trace -e inject=munmap:signal=INT:when=\(hash) pinctl verify < pin")
    #expect(run.status == 130)
    #expect(try box.files() == before)
  }

  @Test func ctrlCWhileTheServerIsBusyCostsNothing() throws {
    let box = try Sandbox(backend: .server, "--limit 1")
    try box.write(
      "hold.sql", "BEGIN IMMEDIATE;\n.shell touch held; while ! test -e done; do sleep 0.1; done\n")
    let writer = try box.start("sqlite3 pins.db < hold.sql")
    try eventually("the database is locked") { box.has("held") }
    let before = try box.bytes(box.data + "/lockout")
    let check = try box.start("pinctl verify < pin")
    try eventually("the attempt is counted") { try box.bytes(box.data + "/lockout") != before }
    check.send(SIGINT)
    check.wait()
    try box.write("done", "")
    writer.wait()
    #expect(try box.failures() == 0)
    #expect(try box.verify(rightPin).status == 0)
  }

  @Test func aCountThatCannotBeClearedIsDropped() throws {
    let box = try Sandbox(wallet: "--limit 1")
    // The fourth rename clears `lockout`, after the two counts and the backend's clearing.
    let run = try box.run("verify --pin-file pin", at: "/rename:when=4", "error=ENOSPC")
    #expect(run.ended(0, "saving the cleared count"), "\(run)")
    #expect(try box.failures() == 0, "\(run)")
  }

  @Test func aRestoredLockoutBringsNoWipe() throws {
    let box = try Sandbox(wallet: "--delay 0 --limit 3 --on-limit wipe")
    try box.fail(times: 2)
    try box.must("cp \(box.data)/lockout .; pinctl verify < pin; cp lockout \(box.data)")
    #expect(try box.sh("pinctl verify", wrongPin).ended(1, "secrets were kept"))
  }

  @Test func unfinishedAttemptsBlockAndNeverWipe() throws {
    let box = try Sandbox(wallet: "--delay 0 --limit 4 --on-limit wipe")
    try box.must("pinctl secret set --allow-weak a --pin-file pin", "value")
    try box.fail(times: 2)
    try box.killRightPin()
    let terminal = try PseudoTerminal("pinctl verify --plain", in: box)
    try terminal.expect("A wrong PIN blocks the wallet): ", then: wrongPin + "\r")
    try terminal.expect("Its secrets were kept")
    #expect(try terminal.finish() == 1)
    #expect(try box.verify(rightPin).status == 3)
    #expect(try box.sh("pinctl reset-via-seed", phrase, rightPin).ended(0, "1 secret kept"))
  }

  @Test(
    .waitsInRealTime,
    .enabled(if: isRoot, "tracing a running service needs root"),
    arguments: [BackendKind.keyring, .server])
  func aSlowBackendGetsTheTimeItNeeds(kind: BackendKind) throws {
    let box = try Sandbox()
    let service = kind == .keyring ? try box.startKeyring() : try box.startServer().child
    try box.enrol(box.options(for: kind) + " --limit 1")
    try box.slowDisk(of: service, milliseconds: 5500)
    #expect(try box.verify(rightPin).status == 0)
    #expect(try box.failures() == 0)
  }

  @Test(arguments: [
    "verify --pin-file pin", "set-pin --pin-file pin --new-pin-file pin",
    "reset-via-seed --seed-file phrase --new-pin-file pin",
  ])
  func statusShowsTheWalletBeforeOrAfterAndNeverBetween(command: String) throws {
    let box = try Sandbox(wallet: "")
    try box.fail(times: 2)
    // Each rename is slowed, so that many a status falls between two of them.
    let seen = try box.must(
      """
      (strace -o /dev/null -e inject=/rename:delay_exit=200ms pinctl \(command); touch done) &
      until test -e done; do pinctl status --json; done | jq -r '"\\(.state) \\(.failures)"' | uniq
      pinctl status --json | jq -r '"\\(.state) \\(.failures)"'
      """)
    let states = seen.out.split(separator: "\n")
    #expect(Set(states).isSubset(of: ["ready 2", "ready 0"]), "\(seen)")
    #expect(states.last == "ready 0", "\(seen)")
  }

  @Test(.waitsInRealTime) func aStoppedProcessIsNamedAndNotWaitedFor() throws {
    let box = try Sandbox()
    let chip = try box.startTPM()
    try box.enrol(box.options(for: .tpm))
    // With the TPM paused, the first check stays where it holds the lock until it is stopped.
    chip.send(SIGSTOP)
    let first = try box.start("pinctl verify < pin")
    try eventually("it asks the TPM") { try box.sh("pgrep -P \(first.id)").status == 0 }
    first.send(SIGSTOP)
    chip.send(SIGCONT)
    for command in ["verify", "reset-via-seed --seed-file phrase"] {
      let run = try box.sh("pinctl \(command) < pin")
      #expect(run.ended(69, "Waiting for process \(first.id)"))
      #expect(run.err.contains("is stopped"))
    }
    #expect(try box.status().status == 0)
    first.send(SIGCONT)
    #expect(first.wait() == 0)
    #expect(try box.failures() == 0)
  }

  @Test(.waitsInRealTime) func aRunningProcessIsNamedAndWaitedFor() throws {
    let box = try Sandbox(wallet: "")
    let holder = try box.start("flock -F \(box.state)/lock sh -c 'touch held; exec sleep 300'")
    try eventually("the lock is held") { box.has("held") }
    let queue = try (0..<4).map { try box.start("pinctl verify < pin", log: "said\($0)") }
    try eventually("each says whom it waits for") {
      (0..<4).allSatisfy { box.read("said\($0)").contains("Waiting for process \(holder.id),") }
    }
    holder.send(SIGKILL)
    #expect(queue.map { $0.wait() } == [0, 0, 0, 0])
  }
}
