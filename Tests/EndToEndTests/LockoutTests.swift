import Foundation
import TestSupport
import Testing

@Suite struct LockoutEndToEnd {
  @Test func theWholeScheduleAtTheDefaultCost() throws {
    let box = try Sandbox()
    try box.must("pinctl set-pin --seed-file phrase", rightPin)
    #expect(try box.status().number("kdf_memory") == 256)
    #expect(try box.verify(rightPin).status == 0)
    var offset = 0
    for (index, wait) in [0, 0, 30, 60, 120, 240, 480, 960, 1920, nil].enumerated() {
      let run = try box.sh("\(later(offset)) pinctl verify --json", wrongPin)
      #expect(
        run.status == 1,
        "\(run)")
      #expect(
        run.number("failures") == index + 1,
        "\(run)")
      #expect(
        run.number("retry_after") == wait,
        "\(run)")
      guard let wait, wait > 0 else { continue }
      #expect(
        try box.sh("\(later(offset + wait - 20)) pinctl verify", rightPin).ended(
          2, "Too many attempts. Try again in"))
      offset += wait
    }
    #expect(
      try box.sh("\(later(offset + 100_000)) pinctl verify", rightPin).ended(3, "reset-via-seed"))
    try box.must("pinctl reset-via-seed", phrase, newPin)
    #expect(
      try [box.verify(rightPin).number("failures"), box.verify(newPin).number("failures")] == [
        1, 0,
      ])
  }

  /// faketime needs a dynamic program, so this one runs the debug build.
  @Test(arguments: ["+1d", "@1970-01-02 00:00:00"])
  func theDateDoesNotMoveAWait(date: String) throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 3600")
    try box.fail(times: 1)
    let fake = "faketime --exclude-monotonic -f '\(date)'"
    let faked = try #require(Double(box.must("\(fake) date +%s").out.dropLast()))
    #expect(abs(faked - Date().timeIntervalSince1970) > 80_000)
    let run = try box.sh("\(fake) \(debugBinaries)/pinctl verify --json", rightPin)
    #expect(run.status == 2, "\(run)")
    #expect((3500...3600).contains(run.number("retry_after") ?? 0), "\(run)")
  }

  @Test func aRebootDuringAWaitKeepsThatOneWait() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 3600")
    try box.sh("\(later(30 * 86_400)) pinctl verify", wrongPin)
    try box.write("boot_id", "00000000-0000-4000-8000-000000000000\n")
    let uptime = Int(try #require(Double(box.must("cut -d' ' -f1 /proc/uptime | tr -d '\\n'").out)))
    let run = try box.sh(
      "\(later(100 - uptime)) --mount sh -c 'mount --bind boot_id /proc/sys/kernel/random/boot_id && pinctl status --json'"
    )
    #expect((3450...3500).contains(run.number("retry_after") ?? 0), "\(run)")
  }

  @Test func sixtyFourAtOnceGetThreeChecks() throws {
    let box = try Sandbox(wallet: "--delay 3600")
    #expect(try box.guessAtOnce() == ["1": 3, "2": 61])
    #expect(try box.failures() == 3)
  }

  @Test func theLastAllowedAttemptIsChecked() throws {
    let box = try Sandbox(wallet: "--delay 0")
    try box.fail(times: 9)
    #expect(try box.sh("pinctl verify", rightPin).ended(0, "after 9 wrong attempts"))
    #expect(try box.failures() == 0)
  }

  @Test(arguments: [
    "set-pin --new-pin-file new", "secret list", "secret get a", "secret set --allow-weak a",
    "secret remove a",
    "exec a --stdin -- true", "confirm phrase", "fingerprint enable", "destroy --yes", "history",
    "rotate --new-pin-file new --seed-file phrase", "sign a phrase", "signer list", "signer show a",
    "signer set a --expect text --stdin -- true {tx}", "signer remove a",
    "payee add a \(recipient)",
    "payee list", "payments",
    "payee remove a",
  ])
  func everyCommandCountsAndWaits(command: String) throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 3600")
    try box.must("echo \(wrongPin) > wrong; echo \(newPin) > new")
    let with = { (file: String) in
      "pinctl " + command.replacing(/( -- |$)/, maxReplacements: 1) { " --pin-file \(file)" + $0.1 }
    }
    let isExec = command.hasPrefix("exec ") || command.hasPrefix("sign ")
    #expect(
      try box.sh(with("wrong"), "value").ended(isExec ? 125 : 1, "Wrong PIN. 9 attempts remaining.")
    )
    #expect(try box.sh(with("pin"), "value").ended(isExec ? 125 : 2, "Too many attempts."))
    #expect(try box.failures() == 1)
  }

  @Test func aFailedOrCancelledResetChangesNothing() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 3600")
    try box.fail(times: 1)
    // A wrong phrase goes into the history, and a check of the right one is noted.
    let files = {
      try box.files().split(separator: "\n").filter {
        !$0.hasSuffix("pin-history") && !$0.hasSuffix("phrase-checked")
      }
    }
    let before = try files()
    #expect(try box.sh("pinctl reset-via-seed", phrase).status == 65)
    #expect(try box.sh("pinctl reset-via-seed", phrase, "123456").status == 65)
    #expect(
      try box.sh("pinctl reset-via-seed --json", otherPhrase, newPin).text("result") == "wrong-seed"
    )
    #expect(try box.sh("pinctl reset-via-seed --check --json", phrase).text("state") == "waiting")
    #expect(try files() == before)
  }

  /// A wait that began in the future starts when it is first seen, however slow the machine is.
  @Test(.waitsInRealTime) func waitSitsOutAWait() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 2")
    #expect(
      try box.sh("echo \(wrongPin) | \(later(3600)) pinctl verify; pinctl verify --wait", rightPin)
        .ended(
          0, "Waiting 2s"))
  }

  @Test(
    .waitsInRealTime,
    arguments: ["secret list", "set-pin --keep-pin", "confirm phrase", "destroy --yes"])
  func everyCheckCanWait(command: String) throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 1")
    try box.sh("\(later(3600)) pinctl verify", wrongPin)
    #expect(try box.sh("pinctl \(command) --wait --pin-file pin").ended(0, "Waiting 1s"))
  }

  @Test func statusDoesNotWaitForTheLock() throws {
    let box = try Sandbox(wallet: "")
    #expect(try box.sh("flock \(box.state)/lock pinctl status --check").status == 0)
  }

  @Test func aFullDiskAnswersRightAndWrongAlike() throws {
    let box = try Sandbox(wallet: "")
    let script = """
      mkdir full; mount -t tmpfs -o size=64k none full; cp -a .local full/; export HOME=$PWD/full
      cat /dev/zero > full/filler 2>/dev/null
      for pin in \(rightPin) \(wrongPin); do echo $pin | pinctl verify 2>&1; echo "exit $?"; done
      diff -r .local full/.local && echo intact
      """
    let lines = try box.sh("unshare \(isRoot ? "" : "-Ur") --mount bash", script).out.split(
      separator: "\n")
    try #require(lines.count == 7, "\(lines)")
    #expect(lines[0..<3] == lines[3..<6])
    #expect(lines[2] == "exit 74")
    #expect(lines[6] == "intact")
  }

  @Test func withoutLockingNoPinIsChecked() throws {
    let box = try Sandbox(wallet: "")
    #expect(
      try box.sh("strace -o /dev/null -e inject=flock:error=ENOLCK pinctl verify", rightPin).ended(
        74, "lock"))
  }

  @Test func runningOutOfMemoryCostsNothing() throws {
    let box = try Sandbox(wallet: "--kdf-memory 512")
    let before = try box.files()
    for pin in [rightPin, wrongPin] {
      #expect(try box.sh("ulimit -v 400000; pinctl verify", pin).ended(71, "512 MiB"))
    }
    #expect(
      try box.sh("ulimit -v 400000; pinctl set-pin --wallet b --kdf-memory 512", rightPin).status
        == 71)
    #expect(try box.files() == before)
    #expect(
      try box.sh("ulimit -v 400000; pinctl reset-via-seed \(cheap)", phrase, newPin).status == 0)
  }
}
