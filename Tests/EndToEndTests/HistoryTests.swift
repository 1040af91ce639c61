import Backend
import Foundation
import TestSupport
import Testing

/// The events with which a wallet from `Sandbox(filledOn:)` starts.
let filling = ["secret-stored", "secret-stored"]

extension Sandbox {
  func history(pin: String = "pin") throws -> [[String: Any]] {
    try must("pinctl history --json --pin-file \(pin)").json["events"] as? [[String: Any]] ?? []
  }

  /// One without a time ends in "?".
  func events(pin: String = "pin") throws -> [String] {
    try history(pin: pin).map { "\($0["event"] ?? "")" + ($0["time"] is NSNull ? "?" : "") }
  }
}

@Suite struct Histories {
  @Test(arguments: BackendKind.testable)
  func tellsAWholeLife(kind: BackendKind) throws {
    let box = try Sandbox(filledOn: kind, "--limit 2 --on-limit wipe")
    #expect(try box.events() == filling)
    try box.must(
      """
      printf 'pay \\033[2J\\nalice' > tx; pinctl confirm tx --pin-file pin
      pinctl confirm tx --pin-file pin; pinctl exec a --with b --pin-file pin -- true {} {b} private-argument
      pinctl set-pin --pin-file pin --new-pin-file new
      pinctl rotate --seed-file other --pin-file new --new-pin-file pin
      """)
    #expect(try box.sh("pinctl secret get unknown --pin-file pin").status == 65)
    #expect(try box.sh("pinctl reset-via-seed --check --seed-file phrase").status == 1)
    try box.fail(times: 2)
    #expect(try box.verify(rightPin).status == 3)
    let reset = try box.must("pinctl reset-via-seed --seed-file other --new-pin-file pin")
    #expect(reset.err.contains(/cleared 2 wrong attempts. They came (at|between) 2\d{3}-/))

    #expect(
      try box.events() == filling + [
        "confirmed", "confirmed", "released", "released", "pin-changed", "rotated", "wrong-seed",
        "wrong-pin", "wrong-pin", "blocked", "wiped", "reset",
      ])
    let digest = try box.must("sha256sum tx").out.prefix(64)
    let details = try box.history().dropFirst(2).compactMap { $0["detail"] as? String }
    #expect(details[0].contains(digest))
    #expect(details[0].contains("alice"))
    #expect(details[1] == details[0])
    #expect(details[2...3] == ["'a' to true", "'b' to true"])
    let text = try box.must("pinctl history --pin-file pin").out
    #expect(text.split(separator: "\n").count == 14)
    #expect(!text.contains("\u{1b}"))
    #expect(!text.contains("private-argument"))
    #expect(!text.contains(wrongPin))
    #expect(try box.sh("grep -rlE 'alice|to true|\(digest)' .local").out.isEmpty)
  }

  @Test func needsThePinAndCountsIt() throws {
    let box = try Sandbox(filledOn: .file)
    let run = try box.sh("pinctl history --pin-file wrong")
    #expect(run.status == 1)
    #expect(run.out.isEmpty)
    #expect(try box.failures() == 1)
  }

  @Test func theFirstRightPinSaysHowManyAndWhen() throws {
    let box = try Sandbox(filledOn: .file)
    try box.fail(times: 3)
    let first = try box.verify(rightPin)
    let times = try box.history().dropFirst(2).compactMap { $0["time"] as? String }
    #expect(first.json["previous_failure_times"] as? [String] == times)
    #expect(times.count == 3)
    #expect(first.text("message")?.contains("after 3 wrong attempts. They came") == true)
    #expect(try box.verify(rightPin).text("message") == "PIN accepted.")
  }

  @Test(arguments: BackendKind.testable)
  func failuresOutliveADeletedRecord(kind: BackendKind) throws {
    let box = try Sandbox(filledOn: kind)
    try box.fail(times: 2)
    try box.must("rm \(box.data)/{pin-history,lockout}")
    try box.fail(times: 1)
    #expect(
      try box.sh("pinctl verify", rightPin).ended(0, "after 3 wrong attempts. 1 of them came"))
    #expect(try box.events() == ["wrong-pin?", "wrong-pin?", "wrong-pin"])

    try box.fail(times: 2)
    try box.must("rm \(box.data)/{pin-history,lockout}")
    #expect(try box.sh("pinctl reset-via-seed", phrase, rightPin).ended(0, "cleared 2 wrong"))
    #expect(try box.events() == ["wrong-pin?", "wrong-pin?", "reset"])
  }

  @Test(arguments: ["echo junk >", "mkdir", "mkfifo", "ln -s $PWD/phrase", "ln -s gone/file"])
  func whateverStandsInItsPlaceChangesNoResult(planting: String) throws {
    let box = try Sandbox(filledOn: .file)
    for (command, status) in [
      ("verify --pin-file wrong", 1), ("exec a --pin-file pin -- grep -q one {}", 0),
      ("confirm pin --pin-file pin", 0), ("set-pin --keep-pin --pin-file pin", 0),
      ("rotate --pin-file pin --new-pin-file pin --seed-file phrase", 0), ("backup copy", 0),
      ("reset-via-seed --seed-file phrase --new-pin-file pin", 0),
    ] {
      try box.must("rm -rf \(box.data)/pin-history; \(planting) \(box.data)/pin-history")
      let run = try box.sh("pinctl " + command)
      #expect(run.ended(Int32(status), "Warning"), "\(command): \(run)")
    }
    #expect(box.read("phrase") == phrase + "\n")
  }

  @Test func aRightPinAndStatusNeverOpenIt() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("pinctl secret get a --pin-file pin")
    let opens = { (command: String) in
      try box.sh("strace -o trace -e trace=openat pinctl " + command)
      return box.read("trace").contains("pin-history")
    }
    #expect(try !opens("verify --pin-file pin"))
    #expect(try !opens("status"))
    #expect(try opens("verify --pin-file wrong"))
  }
}
