import Foundation
import Platform

/// The real fprintd and polkitd on a private bus, with a virtual reader.
extension Sandbox {
  @discardableResult
  package func startFprintd(withReader: Bool = true) throws -> Child {
    // polkitd gives up root, and must still reach the bus.
    try must("chmod 711 .; mkdir -p prints")
    try startBus("system-bus")
    try start("/usr/lib/polkit-1/polkitd")
    try waitForName("org.freedesktop.PolicyKit1", onBus: "system-bus")
    let reader = withReader ? "FP_VIRTUAL_DEVICE=$PWD/reader" : ""
    let child = try start(
      "env FP_DRIVERS_WHITELIST=virtual_device FP_DRIVERS_ALLOWLIST=virtual_device \(reader) STATE_DIRECTORY=$PWD/prints /usr/libexec/fprintd -t"
    )
    try waitForName("net.reactivated.Fprint", onBus: "system-bus")
    return child
  }

  package func touch(with finger: String) throws {
    try connectTo(path + "/reader").transmit(Array("SCAN \(finger)".utf8))
  }

  package func enrolFinger(_ finger: String = "mine", options: String = "") throws {
    try must("rm -f enrol.log")
    let child = try start("stdbuf -oL fprintd-enroll \(options)", log: "enrol.log")
    try eventually("enrolling starts") { read("enrol.log").contains("Enrolling") }
    while !read("enrol.log").contains("enroll-completed") {
      let before = read("enrol.log")
      usleep(200_000)
      try touch(with: finger)
      try eventually("a scan is taken: \(before)") { read("enrol.log") != before }
    }
    child.wait()
  }
}
