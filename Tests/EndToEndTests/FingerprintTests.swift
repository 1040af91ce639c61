import Foundation
import Platform
import TestSupport
import Testing

extension Sandbox {
  /// With no PIN to fall back on, so anything but a match ends in 65.
  fileprivate func verify(finger: String) throws -> (status: Int32, said: String) {
    try must("rm -f said")
    let child = try start("pinctl verify --fingerprint", log: "said")
    try eventually("a prompt") { read("said").contains("\n") }
    if read("said").contains("Touch") { try touch(with: finger) }
    return (child.wait(), read("said"))
  }
}

@Suite(.waitsInRealTime, .enabled(if: isRoot, "polkitd needs root"))
struct Fingerprint {
  @Test func answersVerifyWithALockoutOfItsOwn() throws {
    let box = try Sandbox(wallet: "--limit 2")
    try box.startFprintd()
    try box.enrolFinger()
    #expect(try box.verify(finger: "mine").said.contains("are off"))
    try box.must("pinctl fingerprint enable --pin-file pin")
    try box.fail(times: 1)
    #expect(try box.verify(finger: "mine").said.contains("reader with your right index finger."))
    #expect(try box.verify(finger: "mine").status == 0)
    #expect(try box.failures() == 1)
    for _ in 0..<5 { #expect(try box.verify(finger: "other").said.contains("did not match")) }
    #expect(try box.verify(finger: "mine").said.contains("suspended"))
    #expect(try box.failures() == 1)
    try box.verify(rightPin)
    #expect(try box.verify(finger: "mine").status == 0)
    try box.fail(times: 2)
    #expect(try box.verify(finger: "mine").status == 3)
    try box.must("pinctl reset-via-seed", phrase, newPin)
    #expect(try box.status().text("fingerprint") == "off")
  }

  @Test func worksDuringAWaitAndOutlastsAPinChange() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 3600")
    try box.startFprintd()
    try box.enrolFinger()
    try box.must("pinctl fingerprint enable --pin-file pin; pinctl set-pin", rightPin, newPin)
    try box.fail(times: 1)
    #expect(try box.verify(finger: "mine").status == 0)
    #expect(try box.status().status == 2)
  }

  @Test(arguments: [
    "no system bus", "No fingerprint reader was found", "No finger is enrolled",
    "No finger was read within 2s", "in time",
  ])
  func fallsBackToThePinSayingWhy(reason: String) throws {
    let box = try Sandbox(wallet: "")
    try box.must("pinctl fingerprint enable --pin-file pin")
    let daemon =
      reason == "no system bus"
      ? nil : try box.startFprintd(withReader: !reason.contains("was found"))
    if reason.contains("within") { try box.enrolFinger() }
    if reason == "in time" { daemon?.send(SIGSTOP) }
    let run = try box.sh("pinctl verify --fingerprint --fingerprint-timeout 2", rightPin)
    #expect(run.ended(0, reason), "\(run)")
  }
}
