import CommandLineKit
import Glibc
import Lockout
import PinServer
import PlainText
import Platform

extension Option {
  fileprivate static let socket: Option = Option(
    "--socket", value: "PATH", "Listen on this Unix socket.", .file)
  fileprivate static let listen: Option = Option(
    "--listen", value: "HOST:PORT", "Listen for HTTPS here.")
  fileprivate static let certificate: Option = Option(
    "--cert", value: "PEM", "The certificate chain, for --listen.", .file)
  fileprivate static let key: Option = Option("--key", value: "PEM", "Its private key.", .file)
  fileprivate static let maxLimit: Option = Option(
    "--max-limit", value: "N", "Refuse new enrolments that ask for a higher limit.")
  fileprivate static let minDelay: Option = Option(
    "--min-delay", value: "SECONDS",
    "Refuse new enrolments with shorter waits, or whose first wait comes after both the third failure and half of the limit."
  )
}

extension Command {
  static let serve: Command = Command(
    "serve", "Serve until SIGTERM, making the database if there is none.",
    details: "SIGHUP reads --cert and --key again, and keeps the old ones if the new are bad.",
    options: [.database, .socket, .listen, .certificate, .key, .maxLimit, .minDelay],
    example:
      "pinctl-server serve --database pins.db --listen 0.0.0.0:8443 --cert cert.pem --key key.pem")
}

func serve(_ invocation: Invocation) throws {
  for option in [Option.listen, .certificate, .key] {
    try invocation.allowOnlyOne(of: .socket, option)
  }
  guard invocation.has(.socket) || invocation.has(.listen) else {
    throw UsageError("Missing --socket or --listen.")
  }
  let rules = EnrolmentRules(
    maxLimit: try invocation.number(.maxLimit, in: Policy.countRange)
      ?? Policy.countRange.upperBound,
    minDelay: try invocation.number(.minDelay, in: Policy.delayRange) ?? 0)
  let certificate = invocation.has(.listen) ? try readCertificate(invocation) : nil
  let databasePath = try invocation.required(.database)
  let isNewDatabase = Path.information(databasePath) == nil
  let store = try Store(path: databasePath, creating: true)
  let listener =
    try invocation.value(.socket).map(Listener.init(unixPath:))
    ?? Listener(hostAndPort: try invocation.required(.listen))
  defer {
    if let path = invocation.value(.socket) { unlink(path) }
  }

  Process.catchInterrupts()
  Process.catchHangups()
  let log = Log()
  let service = Service(store: store, rules: rules, log: log.write)
  let server = try HTTPServer(service, on: listener, certificate: certificate)
  log.write("event=start address=\(listener.address.visible)")
  // After the first start, this means a mistyped path or a disk that is not mounted.
  if isNewDatabase { log.write("event=new-database path=\(Path.absolute(databasePath).visible)") }
  server.run { log.write("event=reload " + reloadCertificate(of: server, invocation)) }
  service.finish()
  log.write("event=stop")
  log.finish()
}

private func readCertificate(_ invocation: Invocation) throws -> Certificate {
  try Certificate(
    chainPath: try invocation.required(.certificate), keyPath: try invocation.required(.key))
}

/// Returns how it went, for the log.
private func reloadCertificate(of server: HTTPServer, _ invocation: Invocation) -> String {
  guard server.certificate != nil else { return "result=no-certificate" }
  do {
    // Opening a pipe again could wait for ever.
    guard [Option.certificate, .key].compactMap(invocation.value).allSatisfy(Path.isFile) else {
      throw ServerError("--cert or --key is missing, or is not a regular file.")
    }
    server.certificate = try readCertificate(invocation)
    return "result=ok"
  } catch {
    return "result=kept-old error=\"\(ServerError.cause(of: error).visible)\""
  }
}
