import Glibc
import Platform

/// Makes accounts in a throwaway folder, and sees to it that nothing of them is left.
final class Bench {
  static let folders: [(variable: String, path: String)] = [
    ("XDG_CONFIG_HOME", ".config"), ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
    ("XDG_CACHE_HOME", ".cache"), ("XDG_RUNTIME_DIR", "run"), ("TMPDIR", "tmp"),
  ]

  let program: Program
  let processes: Processes
  private let root: TemporaryFolder
  private let warn: (String) -> Void
  private var accounts: [Account] = []
  private var madeCount: Int = 0
  private var isCleaningUp: Bool = false

  init(for program: Program, warn: @escaping (String) -> Void) throws {
    (self.program, self.warn, processes) = (program, warn, try Processes())
    root = try TemporaryFolder(prefix: "pinctl-audit-")
  }

  func environment(home: String, pin: String) -> [String] {
    ["HOME=" + home, "AUDIT_PIN=" + pin] + Bench.folders.map { "\($0)=\(home)/\($1)" }
      + (program.wantsTerminal && !program.variables.contains { $0.hasPrefix("TERM=") }
        ? ["TERM=dumb"] : []) + program.variables
  }

  /// Whether the program would set a variable that keeps it in its folder.
  static func owns(variable name: String) -> Bool {
    (["HOME", "AUDIT_PIN"] + folders.map(\.variable)).contains(name)
  }

  func stopIfInterrupted() throws {
    if Process.interrupt != nil, !isCleaningUp { throw AuditFailure.interrupted }
  }

  func sleep(until time: Double) throws {
    while now < time {
      try stopIfInterrupted()
      SystemClock.sleep(nanoseconds: Int(max(0, min(time - now, 0.05)) * Double(Instant.second)))
    }
  }

  func newHome() throws -> String {
    madeCount += 1
    let home = root.folder.subfolder("\(madeCount)")
    for folder in Bench.folders { try root.create(home.subfolder(folder.path)) }
    return home.path
  }

  /// One whose PIN is known to get in. It lasts until `close` or `closeAll`.
  func newAccount() throws -> Account {
    let account = Account(home: try newHome(), pin: program.newPin(), bench: self)
    accounts.append(account)
    try account.setUp()
    return account
  }

  func withAccount<Value>(_ body: (Account) throws -> Value) throws -> Value {
    let account = try newAccount()
    let result = try body(account)
    try close(account)
    return result
  }

  /// With the last account go all processes and files.
  func close(_ account: Account) throws {
    isCleaningUp = true
    defer { isCleaningUp = false }
    accounts.removeAll { $0 === account }
    if let teardown = program.teardown, case let run = try account.run(teardown, pin: account.pin),
      !run.isAccepted
    {
      warn("--teardown \(run.ending), so something of an account may be left.")
    }
    if accounts.isEmpty { try clear() }
  }

  func closeAll() throws {
    for account in accounts { try close(account) }
  }

  func finish() throws {
    isCleaningUp = true
    do { try closeAll() } catch { warn("An account could not be torn down.") }
    try clear()
    try root.remove()
  }

  /// Runs a line of our own in a folder, which is `$box` to it. `find` and `cp` follow no link, and take any name.
  func shell(_ line: String, in folder: String) throws {
    let null = try Descriptor(open: "/dev/null", flags: O_RDWR)
    let child = try Child(
      "/bin/sh", rawArguments: [Array("-ec".utf8), Array(line.utf8)],
      environment: ["PATH=/usr/bin:/bin", "box=" + folder].map { Array($0.utf8) },
      descriptors: [null, null, null], folder: folder)
    guard child.wait() == 0 else { throw SystemError("change the files in", folder, code: EIO) }
  }

  private func clear() throws {
    try processes.endAll()
    try shell(
      #"find . -xdev -type d ! -perm -700 -exec chmod u+rwx {} \; ; find . -xdev -mindepth 1 -delete"#,
      in: root.folder.path)
  }
}
