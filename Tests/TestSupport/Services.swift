import Backend
import Foundation
import Platform

extension BackendKind {
  /// pinctl talks to no system service but root's.
  package static let testable = allCases.filter { isRoot || $0 != .system }
}

/// Real parts, each on a private socket inside the sandbox.
extension Sandbox {
  package var tcti: String { "swtpm:path=\(path)/tpm" }

  @discardableResult
  package func startTPM(state: String = "tpm-state") throws -> Child {
    try must("mkdir -p \(state); rm -f tpm tpm.ctrl")
    let child = try start(
      "swtpm socket --tpm2 --tpmstate dir=\(state) --server type=unixio,path=tpm "
        + "--ctrl type=unixio,path=tpm.ctrl --flags not-need-init,startup-clear")
    environment["TPM2TOOLS_TCTI"] = tcti
    try eventually("swtpm starts") { try sh("tpm2_getrandom 1").status == 0 }
    return child
  }

  package func tpmHandles(_ kind: String = "nv-index") throws -> [String] {
    try must("tpm2_getcap handles-\(kind)").out.split(separator: "\n").map {
      String($0.dropFirst(2))
    }
  }

  /// It allows everything, and starts no service by itself.
  package func startBus(_ name: String) throws {
    try write(
      name + ".conf",
      """
      <busconfig><listen>unix:path=\(path)/\(name)</listen><auth>EXTERNAL</auth>
      <policy context="default"><allow user="*"/><allow own="*"/>
      <allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>
      """)
    try start("dbus-daemon --config-file=\(name).conf --nofork")
    try eventually("the bus starts") { has(name) }
  }

  package func waitForName(_ name: String, onBus bus: String) throws {
    let call =
      "--print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:\(name)"
    try eventually("\(name) starts") {
      try sh("dbus-send --bus=unix:path=\(path)/\(bus) \(call)").status == 0
    }
  }

  @discardableResult
  package func startKeyring(home: String = "keyring") throws -> Child {
    if !has("session-bus") { try startBus("session-bus") }
    try must("mkdir -p -m 700 \(home); printf password > \(home)/password")
    let child = try start(
      "env HOME=$PWD/\(home) XDG_RUNTIME_DIR=$PWD/\(home) "
        + "gnome-keyring-daemon --foreground --unlock --components=secrets < \(home)/password")
    try waitForName("org.freedesktop.secrets", onBus: "session-bus")
    return child
  }

  package func keyringItems() throws -> Int {
    try sh("secret-tool search --all application pinctl").out.split(separator: "\n").count {
      $0.hasPrefix("label")
    }
  }

  /// Returns the address too. Its log is `server.log`.
  @discardableResult
  package func startServer(_ options: String = "--socket server.sock") throws -> (
    child: Child, address: String
  ) {
    let addresses = {
      self.read("server.log").matches(of: /event=start address=(.*)\n/).map { String($0.1) }
    }
    let before = addresses().count
    let child = try start("pinctl-server serve --database pins.db \(options)", log: "server.log")
    try eventually("the server starts: \(read("server.log"))") { addresses().count > before }
    try invite()
    return (child, addresses()[before])
  }

  package func invite(_ options: String = "") throws {
    try must("pinctl-server invite --database pins.db \(options) > invite")
  }

  package func serverEnrolments() throws -> Int {
    try must("pinctl-server list --database pins.db").out.split(separator: "\n").count - 1
  }

  package var systemSocket: String { path + "/run/pinctl/socket" }

  /// As systemd would start it, at the first caller. It has a TPM while `startTPM` runs, and logs to `system.log`.
  @discardableResult
  package func startSystem(idleSeconds: Int = 3600, prefix: String = "") throws -> Child {
    try must("mkdir -p run/pinctl; rm -f \(systemSocket)")
    hasOwnRun = true
    let child = try start(
      "\(prefix) systemd-socket-activate -E DBUS_SYSTEM_BUS_ADDRESS -l \(systemSocket) pinctl-system serve --state system --tpm \(tcti) --idle \(idleSeconds)",
      log: "system.log")
    try eventually("the socket listens: \(read("system.log"))") {
      try sh("grep -q ' 00010000 .* \(systemSocket)$' /proc/net/unix && chmod 666 \(systemSocket)")
        .status == 0
    }
    return child
  }

  package func systemEnrolments() throws -> Int {
    guard has("system/pins.db") else { return 0 }
    return try must("pinctl-server list --database system/pins.db").out.split(separator: "\n").count
      - 1
  }

  /// Starts what a backend needs, and returns the options that choose it.
  package func startBackend(_ kind: BackendKind) throws -> String {
    switch kind {
    case .file: break
    case .keyring: try startKeyring()
    case .tpm: try startTPM()
    case .server: try startServer()
    case .system: try startSystem()
    }
    return options(for: kind)
  }

  package func options(for kind: BackendKind) -> String {
    let more = [
      BackendKind.tpm: " --tpm \(tcti)", .server: " --server unix:server.sock --invite-file invite",
    ]
    return "--backend \(kind.name)" + (more[kind] ?? "")
  }

  /// How many enrolments the backend itself holds.
  package func enrolments(in kind: BackendKind) throws -> Int {
    switch kind {
    case .file: try FileTree(at: path + "/.local").entries.keys.count { $0.hasSuffix(".counter") }
    case .keyring: try keyringItems()
    case .tpm: try tpmHandles().count
    case .server: try serverEnrolments()
    case .system: try systemEnrolments()
    }
  }
}
