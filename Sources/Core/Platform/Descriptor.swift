import CPlatform
import Glibc

/// An open file, pipe or socket.
package final class Descriptor: Sendable {
  package static let standardInput: Descriptor = Descriptor(borrowing: 0, "standard input")
  package static let standardOutput: Descriptor = Descriptor(borrowing: 1, "standard output")
  package static let standardError: Descriptor = Descriptor(borrowing: 2, "standard error")

  package let number: Int32
  /// What errors call it.
  package let name: String
  private let isOwned: Bool

  package init(borrowing number: Int32, _ name: String) {
    (self.number, self.name, isOwned) = (number, name, false)
  }

  package init(owning number: Int32, _ name: String) {
    (self.number, self.name, isOwned) = (number, name, true)
  }

  /// Pass `name` when the path came from the command line, where it may be a misplaced PIN.
  package convenience init(
    open path: String, flags: Int32 = O_RDONLY, mode: mode_t = 0o600, name: String? = nil
  ) throws(SystemError) {
    let number = try systemCall("open", name ?? path) {
      Glibc.open(path, flags | O_CLOEXEC | O_NOCTTY, mode)
    }
    self.init(owning: number, name ?? path)
  }

  /// The descriptor that a path stands for. Opening it anew would rewind a file and fail on a socket.
  package static func number(in path: String) -> Int32? {
    if path == "-" || path == "/dev/stdin" { return 0 }
    return ["/dev/fd/", "/proc/self/fd/"].first(where: path.hasPrefix).flatMap {
      Int32(path.dropFirst($0.count))
    }
  }

  deinit {
    if isOwned { close(number) }
  }

  /// Whether a new file is of any use on a file system that has no modes, such as FAT.
  package enum Privacy {
    case required, wherePossible
  }

  /// A new file that only its owner can open, whatever the umask.
  package static func create(_ path: String, name: String? = nil, privacy: Privacy = .required)
    throws(SystemError) -> Descriptor
  {
    let file = try Descriptor(open: path, flags: O_WRONLY | O_CREAT | O_EXCL, name: name)
    do {
      try file.makePrivate()
    } catch {
      let hasNoModes = [EPERM, EACCES, ENOSYS, EOPNOTSUPP].contains(error.code)
      guard hasNoModes, privacy == .wherePossible else { throw error }
    }
    return file
  }

  package static func pipe() throws(SystemError) -> (reader: Descriptor, writer: Descriptor) {
    var ends: [Int32] = [0, 0]
    try systemCall("create", "a pipe") { platform_pipe(&ends) }
    return (Descriptor(owning: ends[0], "a pipe"), Descriptor(owning: ends[1], "a pipe"))
  }

  /// A regular file that lives only in memory, and that nobody can change.
  package static func sealedMemoryFile(_ bytes: UnsafeRawBufferPointer) throws -> Descriptor {
    let name = "a memory file"
    let file = Descriptor(owning: try systemCall("create", name, platform_memfd), name)
    try file.write(bytes)
    try systemCall("seal", name) { platform_seal(file.number) }
    try systemCall("protect", name) { fchmod(file.number, 0o400) }
    try systemCall("rewind", name) { lseek(file.number, 0, SEEK_SET) }
    return file
  }

  package var isTerminal: Bool { isatty(number) == 1 }

  /// Whether it takes whatever is written, and keeps none of it.
  package var discardsWrites: Bool {
    guard let information, information.st_mode & S_IFMT == S_IFCHR else { return false }
    return ["/dev/null", "/dev/zero"].contains {
      information.st_rdev == Path.information($0)?.st_rdev
    }
  }

  package var isWritable: Bool { [O_WRONLY, O_RDWR].contains(fcntl(number, F_GETFL) & O_ACCMODE) }
  package var isPipe: Bool { fileType == S_IFIFO }
  package var isDevice: Bool { isBlockDevice || fileType == S_IFCHR }
  package var isBlockDevice: Bool { fileType == S_IFBLK }

  /// Whether nobody but its owner may read or write it.
  package var isPrivate: Bool { information.map { $0.st_mode & 0o077 == 0 } ?? false }

  package func makePrivate() throws(SystemError) {
    try systemCall("protect", name) { fchmod(number, 0o600) }
  }

  /// Where a regular file is, as the kernel tells it. Nil for anything else.
  package var filePath: String? {
    fileType == S_IFREG ? Path.linkTarget("/proc/self/fd/\(number)") : nil
  }

  private var fileType: mode_t? { information.map { $0.st_mode & S_IFMT } }

  private var information: stat? {
    var information = stat()
    return fstat(number, &information) == 0 ? information : nil
  }

  /// The size of a regular file; nil for anything else.
  package var fileSize: Int? { fileType == S_IFREG ? information?.st_size : nil }

  package var windowSize: (columns: Int, rows: Int)? {
    var size = winsize()
    guard ioctl(number, UInt(TIOCGWINSZ), &size) == 0, size.ws_col > 0 else { return nil }
    return (Int(size.ws_col), Int(size.ws_row))
  }

  /// Reads what is there, up to the buffer's size. Zero means the end.
  package func read(into buffer: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int {
    try waitingUntilReady("read", POLLIN) { Glibc.read(number, buffer.baseAddress, buffer.count) }
  }

  /// A part of a regular file, as far as it goes.
  package func bytes(at offset: Int, count: Int) throws(SystemError) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    let size = try systemCall("read", name) { pread(number, &bytes, count, offset) }
    bytes.removeLast(count - size)
    return bytes
  }

  /// `ifNoneIsTaken` runs if it fails before the first byte.
  package func write(_ bytes: UnsafeRawBufferPointer, ifNoneIsTaken: () -> Void = {})
    throws(SystemError)
  {
    var rest = bytes[...]
    defer { if !rest.isEmpty, rest.count == bytes.count { ifNoneIsTaken() } }
    while !rest.isEmpty {
      let start = UnsafeRawBufferPointer(rebasing: rest).baseAddress
      let written = try waitingUntilReady("write", POLLOUT) {
        Glibc.write(number, start, rest.count)
      }
      rest = rest.dropFirst(written)
    }
  }

  package func write(_ text: String) throws {
    var text = text
    try text.withUTF8 { try write(UnsafeRawBufferPointer($0)) }
  }

  package func synchronize() throws(SystemError) {
    try systemCall("save", name) { fsync(number) }
  }

  /// Whether a read would return now, or within the time given.
  package func isReadable(withinMilliseconds limit: Int) -> Bool {
    var request = pollfd(fd: number, events: Int16(POLLIN), revents: 0)
    return (try? systemCall("poll", name) { poll(&request, 1, Int32(limit)) }) == 1
  }

  /// Returns once one of them is readable, a signal has come, or the time is up.
  package static func waitForInput(from all: [Descriptor], milliseconds limit: Int) {
    var requests = all.map { pollfd(fd: $0.number, events: Int16(POLLIN), revents: 0) }
    poll(&requests, nfds_t(requests.count), Int32(limit))
  }

  /// Parents such as Node.js hand down descriptors in non-blocking mode.
  private func waitingUntilReady(_ operation: String, _ event: Int32, _ call: () -> Int)
    throws(SystemError) -> Int
  {
    while true {
      do {
        return try systemCall(operation, name, call)
      } catch {
        guard error.code == EAGAIN else { throw error }
        var request = pollfd(fd: number, events: Int16(event), revents: 0)
        poll(&request, 1, -1)
      }
    }
  }
}
