import Backend
import Foundation
import TestSupport
import Testing

@Suite struct DebugSwitches {
  @Test func libtss2KeepsNoTrace() throws {
    let box = try Sandbox(backend: .tpm)
    try box.must(
      "export TSS2_LOG=all+trace; TSS2_LOGFILE=control tpm2_getrandom 1; TSS2_LOGFILE=log pinctl verify < pin"
    )
    #expect(box.has("control"))
    #expect(!box.has("log"))
  }

  @Test(arguments: ["G_MESSAGES_DEBUG=all", "G_DBUS_DEBUG=all"])
  func gLibSpoilsNoReply(variable: String) throws {
    let box = try Sandbox(backend: .keyring)
    #expect(try box.sh("\(variable) pinctl verify < pin").ended(0))
  }

  /// A preloaded function stands for any library that prints.
  @Test func whatALibraryPrintsNeverReachesTheReplies() throws {
    let box = try Sandbox()
    try box.write(
      "noise.c",
      "#include <unistd.h>\nint Tss2_TctiLdr_Initialize(void) { return write(1, \"noise\", 5) ? 0xa0015 : 1; }\n"
    )
    let run = try box.sh(
      "cc -shared -fPIC -o noise.so noise.c && LD_PRELOAD=$PWD/noise.so pinctl set-pin \(cheap) --backend tpm --tpm any < pin"
    )
    #expect(run.ended(69, "no transport for any"), "\(run)")
  }

  @Test func theServerLogsNoSessionKeys() throws {
    let box = try Sandbox()
    try box.makeCertificate("real")
    box.environment.merge(["SSLKEYLOGFILE": "keys.log", "GNUTLS_DEBUG_LEVEL": "99"]) { $1 }
    let address = try box.startServer("--listen 127.0.0.1:0 --cert real.pem --key real.key").address
    try box.enrol("--backend server --invite-file invite --server \(address) --server-ca real.pem")
    try eventually("it is logged") { box.read("server.log").contains("event=enrol") }
    #expect(!box.has("keys.log"))
    let afterStart = box.read("server.log").components(separatedBy: "event=start")[1]
    #expect(!afterStart.contains("gnutls["))
  }
}
