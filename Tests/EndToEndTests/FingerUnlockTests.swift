import Foundation
import Platform
import Sodium
import SystemProtocol
import TestSupport
import Testing
import WalletFormats

private let invitation = "Touch the fingerprint reader"

extension Sandbox {
  /// With the secrets `a` and `b`, and a finger that unlocks. Returns fprintd.
  @discardableResult
  fileprivate func enableFinger(idleSeconds: Int = 3600) throws -> Child {
    let fprintd = try startFprintd()
    try enrolFinger()
    try startSystem(idleSeconds: idleSeconds)
    try enrol()
    try logIn(activeSeats: "seat0")
    for name in ["a", "b"] { try must("pinctl secret set \(name) --pin-file pin", "is-" + name) }
    let enabling = try start("pinctl fingerprint enable --unlock --pin-file pin", log: "said")
    try eventually("a prompt: \(read("said"))") { read("said").contains(invitation) }
    try touch(with: "mine")
    guard enabling.wait() == 0 else { throw TestFailure(read("said")) }
    return fprintd
  }

  /// As logind notes it. Scripts/boot.sh has the real one.
  fileprivate func logIn(activeSeats: String) throws {
    try must("mkdir -p run/systemd/users; echo ACTIVE_SEATS=\(activeSeats) > run/systemd/users/0")
  }

  fileprivate func prompt(_ line: String = "exec a --stdin -- cat") throws -> PseudoTerminal {
    try PseudoTerminal("pinctl " + line, in: self)
  }

  fileprivate func withTouch(_ line: String = "exec a --stdin -- cat") throws -> String {
    let terminal = try prompt(line)
    try terminal.expect(invitation)
    try touch(with: "mine")
    guard try terminal.finish() == 0 else { throw TestFailure(terminal.output) }
    return terminal.output
  }

  /// The prompt says this, and the PIN then opens the secret.
  fileprivate func expectPin(after words: String, _ line: String = "exec a --stdin -- cat") throws {
    let terminal = try prompt(line)
    try terminal.expect(words, then: rightPin + "\r")
    try terminal.expect("is-")
  }

  fileprivate func unlocking() throws -> String? { try status().text("fingerprint_unlock") }

  /// What a program of the user's own gets for one touch, and all that it can open with that.
  fileprivate func stealShare() throws -> (String) throws -> String? {
    let name = try must("echo \(state)/*.enrolment").out.dropLast()
    let enrolment = try Enrolment(stored: SecretBytes(try bytes(String(name))))
    let keeper = try FingerShareKeeper(
      .init(kind: .system, address: systemSocket), handle: enrolment.handle)
    let scan = try #require(try keeper.scan())
    while case .scan(.fingers) = scan.next() {}
    try touch(with: "mine")
    guard case .fingerShare(let share, _) = scan.next() else { throw TestFailure("no share") }
    return { [self] name in
      let reach = try? FingerReach(
        stored: SecretBytes(try bytes(state + "/finger-reach")), share: share,
        deviceKey: enrolment.deviceKey)
      return try reach?.values(named: [name], in: SecretBytes(try bytes(data + "/secrets")))
        .map { String(decoding: $0[0], as: UTF8.self) }
    }
  }
}

@Suite(.waitsInRealTime, .enabled(if: isRoot, "polkitd needs root"))
struct FingerUnlocking {
  @Test func aFingerUnlocksUntilThePinIsDue() throws {
    let box = try Sandbox()
    try box.enableFinger(idleSeconds: 1)
    try box.fail(times: 1)
    sleep(2)
    #expect(try box.withTouch().hasSuffix("is-a"))
    #expect(try box.withTouch("verify --json").contains(#""method":"fingerprint""#))
    #expect(try box.failures() == 1)
    let events = try box.must("pinctl history --json --pin-file pin").json["events"]
    #expect((events as? [[String: Any]])?.compactMap { $0["method"] as? String } == ["fingerprint"])

    try box.must("pinctl fingerprint lock")
    try box.expectPin(after: "a finger will not do")
    #expect(try box.unlocking() == "ready")
    let terminal = try box.prompt()
    try terminal.expect(invitation)
    for misses in 1...5 {
      try eventually("miss \(misses)") {
        // The reader's socket is there only during a scan.
        try? box.touch(with: "other")
        usleep(200_000)
        return box.read("system.log").components(separatedBy: "wrong-finger").count > misses
      }
    }
    try terminal.expect("Too many misses")
    #expect(try box.unlocking() == "pin-needed")

    try box.must("pinctl verify; pinctl set-pin", rightPin, rightPin, newPin)
    #expect(try box.unlocking() == "pin-needed")
    try box.verify(newPin)
    #expect(try box.unlocking() == "ready")
    try box.must("pinctl reset-via-seed; pinctl verify", phrase, rightPin, rightPin)
    #expect(try box.unlocking() == "off")
  }

  @Test func theShareOpensOnlyWhatHasNoSigner() throws {
    let box = try Sandbox()
    try box.enableFinger()
    let before = try box.stealShare()
    #expect(try before("b") == "is-b")
    try box.must(
      "pinctl signer set b --expect text --stdin --pin-file pin -- true {tx}; pinctl secret set c --pin-file pin; "
        + "pinctl secret remove c --pin-file pin", "is-c")
    #expect(try before("a") == nil)
    let after = try box.stealShare()
    #expect(try ["a", "b", "c"].map(after) == ["is-a", nil, nil])
    let terminal = try box.prompt("secret get c")
    try terminal.expect(invitation)
    try box.touch(with: "mine")
    try terminal.expect("A finger does not open that.")
  }

  @Test func neitherAFakedFprintdNorAnotherFingerReleasesAnything() throws {
    let (box, fake) = (try Sandbox(), try Sandbox())
    try box.enableFinger()
    try fake.startFprintd()
    try fake.enrolFinger("thief")
    try box.enrolFinger("theirs", options: "daemon")
    box.environment["DBUS_SYSTEM_BUS_ADDRESS"] = fake.environment["DBUS_SYSTEM_BUS_ADDRESS"]
    let fooled = try box.prompt("verify --fingerprint")
    try fooled.expect(invitation)
    try fake.touch(with: "thief")
    #expect(try fooled.finish() == 0)

    let terminal = try box.prompt()
    try terminal.expect(invitation)
    try? fake.touch(with: "thief")
    try box.touch(with: "theirs")
    try terminal.expect("No match.", then: "\u{4}")
    #expect(try terminal.finish() == 125)
    #expect(try box.events().contains("released") == false)
  }

  @Test func aNewFingerUnlocksNothingUntilTheOwnerSaysSo() throws {
    let box = try Sandbox()
    try box.enableFinger()
    try box.enrolFinger("thief", options: "-f left-thumb")
    for _ in 0..<2 { try box.expectPin(after: "The enrolled fingers have changed.") }
  }

  @Test func withoutASeatOrAReaderThePinIsLeftAndAScriptStartsNoScan() throws {
    let box = try Sandbox()
    let fprintd = try box.enableFinger()
    try box.logIn(activeSeats: "")
    try box.expectPin(after: "an active login")
    try box.logIn(activeSeats: "seat0")
    do {
      let scanning = try box.prompt()
      try scanning.expect(invitation)
      try box.expectPin(after: "in use")
    }
    // Neither a prompt that was given up nor a PIN is a miss.
    try eventually("the reader is free") { (try? connectTo(box.path + "/reader")) == nil }
    #expect(!box.read("system.log").contains("wrong-finger"))
    fprintd.send(SIGSTOP)
    try box.expectPin(after: "Type or click")
    try box.start("dbus-monitor --system", log: "bus.log")
    try eventually("the monitor starts") { box.read("bus.log").contains("NameLost") }
    #expect(try box.must("pinctl secret get a --pin-file pin").out == "is-a")
    #expect(!box.read("bus.log").contains("GetDefaultDevice"))
  }

  @Test func theManualsLinesRunAsTheyStand() throws {
    let box = try Sandbox()
    try box.enableFinger()
    try box.must(
      "pinctl secret set example --pin-file pin; pinctl fingerprint disable --pin-file pin", "x")
    try box.write("lines", try shellBlocks(of: "docs/secrets.md", under: "## With a finger")[0])
    let terminal = try PseudoTerminal("bash -e lines", in: box)
    try terminal.expect("Type or click", then: rightPin + "\r")
    for _ in 0..<2 {
      try terminal.expect(invitation)
      try box.touch(with: "mine")
    }
    #expect(try terminal.finish() == 0)
    #expect(try box.unlocking() == "pin-needed")
  }

  @Test func aWindowTakesATouchToo() throws {
    let box = try Sandbox()
    try box.enableFinger()
    try box.scriptPinentry()
    let child = try box.start("pinctl secret get a", log: "got")
    try eventually("it ends") {
      try? box.touch(with: "mine")
      usleep(200_000)
      return child.hasEnded
    }
    #expect(box.read("got") == "is-a")
    #expect(box.read("asked").contains("Or touch the fingerprint reader."))
  }

  @Test func nothingButEnableWithUnlockLetsAFingerUnlock() throws {
    let box = try Sandbox(wallet: "")
    #expect(try box.sh("pinctl fingerprint enable --unlock").ended(65, "Only the system service"))
    try box.startSystem()
    try box.must(
      "pinctl set-pin --backend system; pinctl fingerprint enable --pin-file pin", rightPin,
      rightPin)
    #expect(
      try box.sh("pinctl fingerprint enable --unlock --pin-file pin").ended(69, "active login"))
    #expect(try box.unlocking() == "off")
    let name = String(try box.must("echo \(box.state)/*.enrolment").out.dropLast())
    var enrolment = try Enrolment(stored: SecretBytes(try box.bytes(name)))
    enrolment.fingerprint.unlockingFingers = ["left-thumb"]
    try box.write(name, Data(enrolment.stored))
    #expect(try box.sh("pinctl verify", rightPin).ended(0, "turned the fingerprint on"))
    #expect(!box.has(box.state + "/finger-reach"))
  }
}
