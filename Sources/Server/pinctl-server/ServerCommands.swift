import Backend
import CommandLineKit
import FoundationEssentials
import Glibc
import Lockout
import PinServer
import PlainText
import Platform
import ServerAPI
import Sodium

extension Option {
  fileprivate static let database: Option = Option(
    "--database", value: "FILE", "The SQLite database.", .file)
  fileprivate static let socket: Option = Option(
    "--socket", value: "PATH", "Listen on this Unix socket.", .file)
  fileprivate static let listen: Option = Option(
    "--listen", value: "HOST:PORT", "Listen for HTTPS here.")
  fileprivate static let certificate: Option = Option(
    "--cert", value: "PEM", "The certificate chain, for --listen.", .file)
  fileprivate static let key: Option = Option("--key", value: "PEM", "Its private key.", .file)
  fileprivate static let maxLimit: Option = Option(
    "--max-limit", value: "N", "Refuse new enrolments that ask for a higher limit.")
  fileprivate static let label: Option = Option(
    "--label", value: "NAME", "What 'list' shows for the wallet that uses it.")
  fileprivate static let expires: Option = Option(
    "--expires", value: "SECONDS", "How long it is good for. Default: a day.")
}

let program: Command = Command(
  "pinctl-server", "Keep the share, the count and the clock for pinctl wallets.",
  details: "It never sees a PIN or a salt, so its database alone allows no guessing.",
  options: [.version], example: "pinctl-server serve --database pins.db --socket pins.sock",
  subcommands: [
    Command(
      "serve", "Serve until SIGTERM, making the database if there is none.",
      options: [.database, .socket, .listen, .certificate, .key, .maxLimit],
      example:
        "pinctl-server serve --database pins.db --listen 0.0.0.0:8443 --cert cert.pem --key key.pem"
    ),
    Command(
      "invite", "Print a token that enrols one wallet.", options: [.database, .label, .expires],
      example: "pinctl-server invite --database pins.db --label laptop > invite.txt"),
    Command(
      "list", "List the enrolments.", options: [.database],
      example: "pinctl-server list --database pins.db"),
    Command(
      "revoke", "Destroy an enrolment and its successors.",
      details: "That wallet then opens only with its seed phrase.",
      arguments: [Argument("ID", "From 'list'.")], options: [.database],
      example: "pinctl-server revoke --database pins.db 6f1c09b2d4e8a357"),
    Command(
      "manual", "Print the manual page, in roff.", example: "pinctl-server manual | man -l -"),
  ])

/// Carries out a parsed command line.
func run(_ invocation: Invocation) throws {
  if let text = invocation.helpOrVersion { return try Descriptor.standardOutput.write(text) }
  switch invocation.path.command.name {
  case "serve": try serve(invocation)
  case "invite": try invite(invocation)
  case "list": try list(invocation)
  case "revoke": try revoke(invocation)
  case "manual":
    try Descriptor.standardOutput.write(CommandPath(program).manual(version: productVersion))
  default: preconditionFailure("a command has no function")
  }
}

private func serve(_ invocation: Invocation) throws {
  for option in [Option.listen, .certificate, .key] {
    try invocation.allowOnlyOne(of: .socket, option)
  }
  guard invocation.has(.socket) || invocation.has(.listen) else {
    throw UsageError("Missing --socket or --listen.")
  }
  let maxLimit =
    try invocation.number(.maxLimit, in: Policy.countRange) ?? Policy.countRange.upperBound
  func pem(_ option: Option) throws -> SecretBytes {
    let text = try Descriptor(open: try invocation.required(option)).readToEnd(limit: 1 << 20)
    text.append(0)
    return text
  }
  let tls = invocation.has(.listen) ? (try pem(.certificate), try pem(.key)) : nil
  let store = try Store(path: try invocation.required(.database), creating: true)
  let listener =
    try invocation.value(.socket).map(Listener.init(unixPath:))
    ?? Listener(hostAndPort: try invocation.required(.listen))
  defer {
    if let path = invocation.value(.socket) { unlink(path) }
  }

  Process.catchInterrupts()
  let server = try HTTPServer(
    Service(store: store, maxLimit: maxLimit, log: log), on: listener, tls: tls)
  log("event=start address=\(listener.address.visible)")
  server.run()
  log("event=stop")
}

private func invite(_ invocation: Invocation) throws {
  let label = invocation.value(.label) ?? "unnamed"
  guard label.isPlainName else { throw UsageError("A label is \(String.plainNameRule).") }
  let lifetime = try invocation.number(.expires, in: 1...366 * 86_400) ?? 86_400
  let store = try Store(path: try invocation.required(.database), creating: true)
  let invite = try store.invite(label: label, date: SystemClock().date, lifetime: lifetime)
  try Descriptor.standardOutput.write(HexKey(invite).text + "\n")
}

private func list(_ invocation: Invocation) throws {
  func print(_ cells: String...) throws {
    try Descriptor.standardOutput.write(
      zip(cells, [18, 22, 11, 10, 0]).map { $0.visible.padded(to: $1) }.joined() + "\n")
  }
  let store = try Store(path: try invocation.required(.database), creating: false)
  try print("ID", "ENROLLED", "STATE", "FAILURES", "LABEL")
  try store.forEachEnrolment { owner, created, counter in
    let tally = counter?.tally(at: try SystemClock().now())
    try print(
      owner.id, timestamp(created), tally.map { Reply($0).result.rawValue } ?? "unreadable",
      "\(tally?.failures ?? 0)/\(counter?.policy.limit ?? 0)", owner.label)
  }
}

private func revoke(_ invocation: Invocation) throws {
  let store = try Store(path: try invocation.required(.database), creating: false)
  guard try store.revoke(id: invocation.arguments[0]) else {
    throw ServerError("There is no such id; 'pinctl-server list' shows them.", exitStatus: 65)
  }
  log("event=revoke id=\(invocation.arguments[0].visible)")
}

private func log(_ line: String) {
  try? Descriptor.standardError.write("\(timestamp(SystemClock().date)) \(line)\n")
}

private func timestamp(_ seconds: Int) -> String {
  Date(timeIntervalSince1970: Double(seconds)).ISO8601Format()
}
