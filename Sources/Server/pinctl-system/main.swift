import Backend
import CSystemd
import CommandLineKit
import Glibc
import HelperProtocol
import PinServer
import PlainText
import Platform

extension Option {
  fileprivate static let state: Option = Option(
    "--state", value: "DIR",
    "Where the database is. Default: $STATE_DIRECTORY, or /var/lib/pinctl-system.", .file)
  fileprivate static let tpm: Option = Option(
    "--tpm", value: "TCTI",
    "The TPM, which it uses if it can. Default: \(BackendKind.tpm.usualAddress).")
  fileprivate static let idle: Option = Option(
    "--idle", value: "SECONDS", "Exit after this long without a caller. Default: 60.")
}

private let program: Command = Command(
  "pinctl-system", "Count wrong PINs for this machine's users, out of their reach.",
  details: "It never sees a PIN or a salt, so its data alone allows no guessing.",
  options: [.version], example: "sudo systemctl enable --now pinctl-system.socket",
  subcommands: [
    Command(
      "serve", "Serve the socket that systemd passes, until idle.", options: [.state, .tpm, .idle],
      example: "systemd-socket-activate -l /run/pinctl/socket pinctl-system serve"),
    Command(
      "users", "List the users who have a PIN here.", options: [.state],
      example: "sudo pinctl-system users"),
    Command(
      "manual", "Print the manual page, in roff.", example: "pinctl-system manual | man -l -"),
  ])

private let databaseName: String = "pins.db"

private func stateFolder(_ line: Invocation) -> Folder {
  Folder(line.value(.state) ?? Process.environment("STATE_DIRECTORY") ?? "/var/lib/pinctl-system")
}

private func serve(_ line: Invocation) throws {
  let (folder, idleSeconds) = (stateFolder(line), try line.number(.idle, in: 1...86_400) ?? 60)
  guard sd_listen_fds(1) == 1 else {
    throw UsageError("It takes its one socket from systemd, or from systemd-socket-activate.")
  }
  // A helper that outlives a killed service has this lock too, and so finishes first.
  guard let lock = try FileLock(creating: folder, waiting: .whileHolderRuns(announce: { _ in }))
  else {
    throw SystemError("open", folder.path, code: ENOENT)
  }
  Process.catchInterrupts()
  let (log, tpm) = (Log(), BackendSettings(kind: .tpm, address: line.value(.tpm)))
  // pinctl waits a minute for an enrolment, and must get one even if the chip hangs.
  let service = SystemService(
    databasePath: folder.path(of: databaseName),
    connectToChip: { HelperBackend(tpm, credential: nil, lock: lock, writeTimeoutSeconds: 20) },
    log: log.write)
  Reception(on: Descriptor(owning: SD_LISTEN_FDS_START, "the socket"), for: service)
    .run(idleSeconds: idleSeconds) { Process.interrupt != nil }
  log.finish()
}

private func listUsers(_ line: Invocation) throws {
  let path = stateFolder(line).path(of: databaseName)
  guard try Path.kind(of: path) != nil else { return }
  for user in try Store(path: path, creating: false).systemUsers() {
    let name = getpwuid(user).map { String(cString: $0.pointee.pw_name) } ?? String(user)
    try Descriptor.standardOutput.write(name.visible + "\n")
  }
}

private func fail(_ message: String, status: Int32, advice: String = "") -> Never {
  try? Descriptor.standardError.write("Error: \(message.visible)\n\(advice)")
  exit(status)
}

Process.harden()
// The database and its journals hold shares.
umask(0o077)
private var line: Invocation = Invocation(program: program)
do {
  try line.parse(Process.arguments)
  switch (line.helpOrVersion, line.path.command.name) {
  case (let text?, _): try Descriptor.standardOutput.write(text)
  case (nil, "serve"): try serve(line)
  case (nil, "users"): try listUsers(line)
  default: try Descriptor.standardOutput.write(CommandPath(program).manual(version: productVersion))
  }
} catch let error as UsageError {
  fail(error.message, status: 64, advice: line.path.usageAdvice)
} catch {
  fail(ServerError.cause(of: error), status: 74)
}
