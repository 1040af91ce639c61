import Foundation
import Platform
import Sodium

package let projectRoot = URL(fileURLWithPath: #filePath + "/../../..").standardized.path
package let debugBinaries = Path.absolute(Folder(containing: CommandLine.arguments[0]).path)
/// Scripts/test.sh points this at the release build. A plain `swift test` uses the debug one.
package let binaries = Platform.Process.environment("PINCTL_TEST_BINARIES") ?? debugBinaries
/// Scripts/test.sh --thorough sets this.
package let isThorough = Platform.Process.environment("PINCTL_TEST_THOROUGH") != nil
package let isRoot = geteuid() == 0
/// Put before a command, so that file permissions bind it even as root.
package let withoutPrivileges = isRoot ? "setpriv --bounding-set -all --inh-caps -all" : ""

/// Put before a command, so that it runs as it would that many seconds from now.
package func later(_ seconds: Int) -> String {
  "unshare \(isRoot ? "" : "-Ur") --time --boottime \(seconds) --fork"
}

package let phrase = "legal winner thank year wave sausage worth useful legal winner thank yellow"
package let otherPhrase =
  "letter advice cage absurd amount doctor acoustic avoid letter advice cage above"
/// Its checksum is right in both English and French.
package let twoLanguagePhrase = "exil anim expe disp infl lang lett pani util supe mate viru"
package let rightPin = "482915"
package let newPin = "739204"
package let wrongPin = "650183"
package let cheap = "--kdf-memory 19 --kdf-passes 2"

package struct TestFailure: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}

package struct Run: CustomStringConvertible {
  package let status: Int32
  package let bytes: Data
  package let err: String

  package var out: String { String(decoding: bytes, as: UTF8.self) }
  package var json: [String: Any] {
    (try? JSONSerialization.jsonObject(with: bytes)) as? [String: Any] ?? [:]
  }
  package var description: String { "exit \(status): \(out.prefix(600)) \(err.prefix(600))" }

  package func text(_ field: String) -> String? { json[field] as? String }
  package func number(_ field: String) -> Int? { json[field] as? Int }

  /// Whether it ended with this status and said this on standard error.
  package func ended(_ expected: Int32, _ words: String = "") -> Bool {
    status == expected && (words.isEmpty || err.contains(words))
  }
}

/// A test run that was started in the background would pass on an ignored SIGINT. A handler is not passed on.
private let noSignalIsIgnored: Void = {
  for number in 1..<Int32(32) {
    var action = sigaction()
    sigaction(number, nil, &action)
    let isIgnored =
      unsafeBitCast(action.__sigaction_handler, to: Int.self)
      == unsafeBitCast(SIG_IGN, to: Int.self)
    if isIgnored { signal(number) { _ in } }
  }
}()

/// A fresh HOME in which shell commands run without a terminal, with the binaries on PATH.
package final class Sandbox {
  package let home: TemporaryFolder
  package let path: String
  package var environment: [String: String]
  /// Whether its commands see its folder `run` as `/run`, each in a private mount namespace. That needs root.
  package var hasOwnRun = false
  private var services: [Child] = []

  package init() throws {
    guard Path.information("/run/pinctl/socket") == nil else {
      throw TestFailure(
        "new wallets would take this machine's system service; Scripts/test.sh hides it")
    }
    home = try TemporaryFolder(prefix: "pinctl-test-")
    path = home.folder.path
    environment = [
      "HOME": path, "TMPDIR": path, "LANG": "C.UTF-8", "TERM": "xterm",
      "PATH": Path.absolute(binaries) + ":/usr/sbin:/usr/bin:/sbin:/bin",
      // No test may reach the machine's own buses.
      "DBUS_SESSION_BUS_ADDRESS": "unix:path=\(path)/session-bus",
      "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=\(path)/system-bus",
    ]
    // A debug build finds the toolchain's backtracer, which takes over SIGQUIT.
    if binaries == debugBinaries { environment["SWIFT_BACKTRACE"] = "enable=no" }
    try write("phrase", phrase + "\n")
    try write("pin", rightPin + "\n")
  }

  /// With a wallet at the cheapest cost.
  package convenience init(wallet options: String) throws {
    try self.init()
    try enrol(options)
  }

  deinit {
    services = []
    try? home.remove()
  }

  /// The folders of the wallet that the variables name.
  package var data: String { root("data", or: ".local/share/pinctl").path(of: walletName) }
  package var state: String {
    let root = root("state", or: ".local/state/pinctl")
    return root.path(of: (try? root.names().first { $0.hasPrefix(walletName + "@") }) ?? "")
  }

  package var walletName: String { environment["PINCTL_WALLET"] ?? "default" }

  private func root(_ name: String, or usual: String) -> Folder {
    Folder(environment["PINCTL_HOME"].map { $0 + "/" + name } ?? path + "/" + usual)
  }

  package func enrol(_ options: String = "") throws {
    try must("pinctl set-pin --seed-file phrase \(cheap) \(options)", rightPin)
  }

  /// Each of `lines` is given on standard input with a line end.
  @discardableResult
  package func sh(_ script: String, _ lines: String...) throws -> Run { try run(script, lines) }

  @discardableResult
  package func must(_ script: String, _ lines: String...) throws -> Run {
    let result = try run("set -e -o pipefail; " + script, lines)
    guard result.status == 0 else { throw TestFailure("\(script): \(result)") }
    return result
  }

  @discardableResult
  package func verify(_ pin: String) throws -> Run { try sh("pinctl verify --json", pin) }
  package func status() throws -> Run { try sh("pinctl status --check --json") }
  package func failures() throws -> Int? { try status().number("failures") }

  package func fail(times: Int) throws {
    for _ in 0..<times where try verify(wrongPin).status != 1 {
      throw TestFailure("a wrong PIN was not checked")
    }
  }

  /// The exit statuses of 64 wrong guesses at once, with how often each came.
  package func guessAtOnce(prefix: String = "") throws -> [String: Int] {
    let run = try sh(
      "for i in {1..64}; do (echo \(wrongPin) | \(prefix) pinctl verify 2>/dev/null; echo $?) & done; wait"
    )
    return Dictionary(run.out.split(separator: "\n").map { (String($0), 1) }, uniquingKeysWith: +)
  }

  /// Copies both folders to `saved`, for `restore`.
  package func save() throws { try copy(".local", to: "saved") }
  package func restore() throws { try copy("saved", to: ".local") }

  private func copy(_ source: String, to target: String) throws {
    try home.remove(home.folder.subfolder(target))
    try home.create(home.folder.subfolder(source))
    try FileManager.default.copyItem(at: url(source), to: url(target))
  }

  /// Every entry of both folders, with a checksum of each file.
  package func files() throws -> String {
    let tree = try FileTree(at: path + "/.local")
    let digests = tree.files.mapValues { Digest.blake2b(Array($0)).hex + "  " }
    return tree.entries.keys.sorted().map { (digests[$0] ?? "") + ".local/" + $0 + "\n" }.joined()
  }

  package func write(_ name: String, _ text: String) throws { try write(name, Data(text.utf8)) }
  package func write(_ name: String, _ bytes: Data) throws { try bytes.write(to: url(name)) }
  package func bytes(_ name: String) throws -> Data { try Data(contentsOf: url(name)) }
  package func read(_ name: String) -> String {
    String(decoding: (try? bytes(name)) ?? Data(), as: UTF8.self)
  }
  package func has(_ name: String) -> Bool { Path.information(url(name).path) != nil }

  /// Runs a program until the sandbox ends, with its output in `log`.
  @discardableResult
  package func start(_ command: String, log: String = "/dev/null") throws -> Child {
    let null = try Descriptor(open: "/dev/null", flags: O_RDWR)
    let child = try shell("exec >>\(log) 2>&1; exec \(command)", [null, null, null])
    services.append(child)
    return child
  }

  package func shell(_ script: String, _ descriptors: [Descriptor]) throws -> Child {
    _ = noSignalIsIgnored
    let (program, mount) =
      hasOwnRun
      ? (["/usr/bin/unshare", "--mount", "bash"], "mount -n --bind run /run || exit; ")
      : (["/bin/bash"], "")
    return try Child(
      program[0], arguments: program.dropFirst() + ["-c", "cd \(path); " + mount + script],
      environment: environment.map { Array("\($0)=\($1)".utf8) }, descriptors: descriptors)
  }

  private func url(_ name: String) -> URL {
    URL(fileURLWithPath: name.hasPrefix("/") ? name : path + "/" + name)
  }

  private func run(_ script: String, _ lines: [String]) throws -> Run {
    let input = try Array(lines.map { $0 + "\n" }.joined().utf8).withUnsafeBytes(
      Descriptor.sealedMemoryFile)
    let (child, pipes) = try startWithPipes(script, input: input)
    let outputs = try collect(pipes, until: child, script)
    if script.contains("--json") || script.contains("--status-fd") {
      try keepObjects(in: outputs[0])
    }
    return Run(
      status: child.wait(), bytes: outputs[0], err: String(decoding: outputs[1], as: UTF8.self))
  }

  /// The ends to write to close with this call, so that the child alone holds them.
  private func startWithPipes(_ script: String, input: Descriptor) throws -> (Child, [Descriptor]) {
    let (out, err) = (try Descriptor.pipe(), try Descriptor.pipe())
    return (try shell(script, [input, out.writer, err.writer]), [out.reader, err.reader])
  }

  /// It stops when the child does, though something that the child started may still hold a pipe.
  private func collect(_ pipes: [Descriptor], until child: Child, _ script: String) throws -> [Data]
  {
    var outputs = pipes.map { _ in Data() }
    var waits = pipes.map { pollfd(fd: $0.number, events: Int16(POLLIN), revents: 0) }
    let deadline = Date().addingTimeInterval(300)
    while Date() < deadline {
      var info = siginfo_t()
      waitid(P_PID, id_t(child.id), &info, WEXITED | WNOHANG | WNOWAIT)
      for index in pipes.indices {
        while waits[index].fd >= 0, let bytes = pipes[index].receive(withinMilliseconds: 0) {
          outputs[index] += bytes
          // At a pipe's end, a negative number makes `poll` pass over it.
          if bytes.isEmpty { waits[index].fd = -1 }
        }
      }
      if info.si_signo != 0 { return outputs }
      poll(&waits, nfds_t(waits.count), waits.contains { $0.fd >= 0 } ? 20 : 1)
    }
    throw TestFailure("it hangs: \(script)")
  }
}

/// Waits for something that another process does.
package func eventually(
  _ what: @autoclosure () -> String, within seconds: Double = 30, _ condition: () throws -> Bool
) throws {
  let deadline = Date().addingTimeInterval(seconds)
  while try !condition() {
    guard Date() < deadline else { throw TestFailure("never happened: \(what())") }
    usleep(10_000)
  }
}

/// The same numbers for the same seed, on every machine.
package struct SeededGenerator: RandomNumberGenerator {
  private var state: UInt64

  package init(seed: Int) { state = UInt64(seed) }

  package mutating func next() -> UInt64 {
    func step() -> UInt64 {
      state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
      return state >> 32
    }
    return step() << 32 | step()
  }
}
