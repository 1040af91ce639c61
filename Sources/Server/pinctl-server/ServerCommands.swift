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
        "pinctl-server serve --database pins.db --listen 0.0.0.0:8443 --cert cert.pem --key key.pem",
      run: perform(serve)),
    Command(
      "invite", "Print a token that enrols one wallet.", options: [.database, .label, .expires],
      example: "pinctl-server invite --database pins.db --label laptop > invite.txt",
      run: perform(invite)),
    Command(
      "list", "List the enrolments.", options: [.database],
      example: "pinctl-server list --database pins.db",
      run: perform(list)),
    Command(
      "revoke", "Destroy an enrolment and its successors.",
      details: "That wallet then opens only with its seed phrase.",
      arguments: [Argument("ID", "From 'list'.")], options: [.database],
      example: "pinctl-server revoke --database pins.db 6f1c09b2d4e8a357", run: perform(revoke)),
    Command(
      "manual", "Print the manual page, in roff.", example: "pinctl-server manual | man -l -",
      run: perform {
        try Descriptor.standardOutput.write(
          CommandPath($0.path.root).manual(version: productVersion))
      }),
  ])

func perform(_ body: @escaping @Sendable (Invocation) throws -> Void) -> Command.Action {
  { invocation in
    var (message, advice, status) = ("", "", Int32(74))
    do {
      try body(invocation)
      exit(0)
    } catch let error as UsageError {
      (message, advice, status) = (error.message, invocation.path.usageAdvice, 64)
    } catch let error as ServerError {
      (message, status) = (error.message, error.exitStatus)
    } catch {
      message = (error as? SystemError)?.message ?? "A file is far too long."
    }
    try? Descriptor.standardError.write("Error: \(message.visible)\n\(advice)")
    exit(status)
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
    var counter = counter
    let tally = try counter?.count(at: try SystemClock().now()) { _ in }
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
