import CPlatform
import Glibc

/// A program that we started. One that is still running when this value ends is killed.
package final class Child {
  package let id: pid_t
  private var status: Int32?
  private var isLeftRunning: Bool = false

  /// `descriptors` become the child's 0, 1, 2 and so on; it gets no others. It runs in a session
  /// of its own, so that Ctrl-C cannot cut it off in the middle of a request.
  package convenience init(
    _ path: String, arguments: [String] = [], environment: [[UInt8]] = Process.environmentEntries,
    descriptors: [Descriptor]
  ) throws(SystemError) {
    try self.init(
      path, rawArguments: arguments.map { Array($0.utf8) }, environment: environment,
      descriptors: descriptors)
  }

  /// `extraEntry` is a NUL-terminated `NAME=value` in the caller's own memory. With `sharesTerminal` it
  /// stays in our session and our job.
  package init(
    _ path: String, rawArguments: [[UInt8]], environment: [[UInt8]],
    extraEntry: UnsafeRawPointer? = nil, descriptors: [Descriptor], folder: String? = nil,
    sharesTerminal: Bool = false
  ) throws(SystemError) {
    var actions = posix_spawn_file_actions_t()
    var attributes = posix_spawnattr_t()
    posix_spawn_file_actions_init(&actions)
    posix_spawnattr_init(&attributes)
    defer {
      posix_spawn_file_actions_destroy(&actions)
      posix_spawnattr_destroy(&attributes)
    }
    // Two steps, since a source may have the number of an earlier target.
    let spare = descriptors.reduce(Int32(descriptors.count)) { max($0, $1.number + 1) }
    for (target, source) in zip(spare..., descriptors) {
      posix_spawn_file_actions_adddup2(&actions, source.number, target)
    }
    for target in 0..<Int32(descriptors.count) {
      posix_spawn_file_actions_adddup2(&actions, spare + target, target)
    }
    platform_spawn_close_from(&actions, Int32(descriptors.count))
    if let folder { platform_spawn_in(&actions, folder) }
    var noSignals = sigset_t()
    posix_spawnattr_setsigmask(&attributes, &noSignals)
    let newSession: Int32 = sharesTerminal ? 0 : 0x80  // POSIX_SPAWN_SETSID
    posix_spawnattr_setflags(&attributes, Int16(newSession | POSIX_SPAWN_SETSIGMASK))

    let arguments = CStrings([Array(path.utf8)] + rawArguments)
    let environment = CStrings(environment)
    var id: pid_t = 0
    let code = posix_spawn(
      &id, path, &actions, &attributes, arguments.pointers, environment.pointers(after: extraEntry))
    // A caller that kept no reference would have them closed before the child has them.
    withExtendedLifetime(descriptors) {}
    guard code == 0 else { throw SystemError("run", path, code: code) }
    self.id = id
  }

  deinit {
    guard !isLeftRunning else { return }
    send(SIGKILL)
    wait()
  }

  /// Lets the child outlive this value.
  package func leaveRunning() { isLeftRunning = true }

  package func send(_ signal: Int32) {
    if status == nil { kill(id, signal) }
  }

  /// Reaches what it has started too, if it has a session of its own.
  package func sendToGroup(_ signal: Int32) {
    if status == nil, kill(-id, signal) != 0 { send(signal) }
  }

  package var hasEnded: Bool {
    var info = siginfo_t()
    return waitid(P_PID, id_t(id), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_signo != 0
  }

  /// The exit status, or 128 plus the signal that ended the child.
  @discardableResult
  package func wait() -> Int32 {
    if let status { return status }
    var raw: Int32 = 0
    let isKnown = (try? systemCall("wait for", "a child") { waitpid(id, &raw, 0) }) != nil
    // WTERMSIG and WEXITSTATUS are macros, which Swift cannot call.
    let (signal, exitStatus) = (raw & 0x7f, raw >> 8 & 0xff)
    let result = !isKnown ? -1 : signal == 0 ? exitStatus : 128 + signal
    status = result
    return result
  }
}
