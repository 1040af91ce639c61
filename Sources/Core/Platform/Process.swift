import CPlatform
import Glibc

/// The running process.
package enum Process {
  /// Call first: turns core dumps off, and makes a closed pipe an error instead of a signal.
  package static func harden() {
    platform_forbid_dumps()
    // A handler, unlike SIG_IGN, is not passed on to the programs that we run.
    for number in [SIGPIPE, SIGXFSZ] {
      if let inherited = signal(number, { _ in }) { signal(number, inherited) }
    }
    // If one of these is closed, the next file that we open takes its number, and messages would
    // land in a wallet file. The stand-in is read-only, so that writing to it still fails.
    for number: Int32 in 0...2 where fcntl(number, F_GETFD) == -1 {
      _ = open("/dev/null", O_RDONLY)
    }
  }

  /// An empty variable counts as unset.
  package static func environment(_ name: String) -> String? {
    guard let value = getenv(name), value.pointee != 0 else { return nil }
    return String(cString: value)
  }

  /// Every `NAME=value`, byte for byte.
  package static var environmentEntries: [[UInt8]] { strings(in: environ) }

  /// The arguments after the program's name, byte for byte.
  package static var rawArguments: [[UInt8]] {
    Array(strings(in: platform_arguments()).dropFirst())
  }

  /// The same as text, mended where they are not UTF-8.
  package static var arguments: [String] {
    rawArguments.map { String(decoding: $0, as: UTF8.self) }
  }

  package static func executablePath() throws(SystemError) -> String {
    guard let path = Path.linkTarget("/proc/self/exe") else {
      throw SystemError("read", "/proc/self/exe")
    }
    return path
  }

  package static var isRoot: Bool { geteuid() == 0 }

  /// From now on SIGINT, SIGTERM and SIGHUP only set `interrupt`, so that we can clean up.
  package static func catchInterrupts() { platform_catch_interrupts(true) }

  /// The same during `body` alone, and for those that are not ignored. If it returns, one that came
  /// meanwhile takes effect.
  package static func catchingInterrupts<Result>(during body: () throws -> Result) rethrows
    -> Result
  {
    let numbers = [SIGINT, SIGTERM, SIGHUP]
    var before = numbers.map { _ in sigaction() }
    for index in numbers.indices { sigaction(numbers[index], nil, &before[index]) }
    platform_catch_interrupts(false)
    var hasReturned = false
    defer {
      for index in numbers.indices { sigaction(numbers[index], &before[index], nil) }
      if hasReturned, let interrupt { raise(interrupt) }
    }
    let result = try body()
    hasReturned = true
    return result
  }

  /// From now on SIGHUP is no interrupt, and only makes `takeHangup` true.
  package static func catchHangups() { platform_catch_hangups() }

  /// Whether a SIGHUP came since the last call.
  package static func takeHangup() -> Bool { platform_take_hangup() != 0 }

  package static var interrupt: Int32? { platform_interrupt() == 0 ? nil : platform_interrupt() }

  /// Dies from a signal that was caught, as the parent shell expects.
  package static func die(from number: Int32) -> Never {
    signal(number, SIG_DFL)
    raise(number)
    exit(128 + number)
  }

  /// Becomes another program, which keeps the standard descriptors and `kept`, and no others.
  /// `extraEntry` is a NUL-terminated `NAME=value` in the caller's own memory.
  package static func replace(
    with path: String, arguments: [[UInt8]], environment: [[UInt8]],
    extraEntry: UnsafeRawPointer?, input: Descriptor?, kept: [Descriptor]
  ) throws(SystemError) -> Never {
    if let input { try systemCall("pass on", input.name) { dup2(input.number, 0) } }
    for number in try Folder("/proc/self/fd").names().compactMap({ Int32($0) }) where number > 2 {
      _ = fcntl(number, F_SETFD, kept.contains { $0.number == number } ? 0 : FD_CLOEXEC)
    }
    let (arguments, environment) = (CStrings(arguments), CStrings(environment))
    execve(path, arguments.pointers, environment.pointers(after: extraEntry))
    throw SystemError("run", "the command")
  }

  private static func strings(in list: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>)
    -> [[UInt8]]
  {
    var strings: [[UInt8]] = []
    while let string = list[strings.count] {
      strings.append(Array(UnsafeRawBufferPointer(start: string, count: strlen(string))))
    }
    return strings
  }
}

/// A NULL-terminated list of C strings.
final class CStrings {
  let pointers: [UnsafeMutablePointer<CChar>?]

  init(_ strings: [[UInt8]]) { pointers = strings.map { strndup($0 + [0], $0.count) } + [nil] }

  func pointers(after first: UnsafeRawPointer?) -> [UnsafeMutablePointer<CChar>?] {
    guard let first else { return pointers }
    return [UnsafeMutablePointer(mutating: first.assumingMemoryBound(to: CChar.self))] + pointers
  }

  deinit {
    for pointer in pointers { free(pointer) }
  }
}
