import CPlatform
import CommandLineKit
import Glibc
import Platform

/// A listening socket. libmicrohttpd takes it over, and closes it.
struct Listener {
  let socket: Int32
  /// As clients would give it to `--server`.
  let address: String

  /// Any local user may connect; the folder's permissions are the way to narrow that.
  init(unixPath path: String) throws {
    var name = sockaddr_un()
    name.sun_family = sa_family_t(AF_UNIX)
    guard path.utf8.count < MemoryLayout.size(ofValue: name.sun_path) else {
      throw UsageError("A socket's path has at most 107 bytes.")
    }
    withUnsafeMutableBytes(of: &name.sun_path) { $0.copyBytes(from: path.utf8) }
    let size = socklen_t(MemoryLayout<sockaddr_un>.size)
    socket = try withUnsafePointer(to: name) { name in
      try name.withMemoryRebound(to: sockaddr.self, capacity: 1) { name in
        // A killed server leaves its socket behind. A live one's is not ours to take.
        let probe = Descriptor(owning: Glibc.socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0), path)
        if Path.information(path).map({ $0.st_mode & S_IFMT }) == S_IFSOCK,
          connect(probe.number, name, size) != 0, errno == ECONNREFUSED
        {
          unlink(path)
        }
        return try Listener.listen(on: name, size: size, called: path)
      }
    }
    try systemCall("open up", path) { chmod(path, 0o666) }
    address = "unix:" + Path.absolute(path)
  }

  /// Port 0 picks a free one.
  init(hostAndPort text: String) throws {
    guard let colon = text.lastIndex(of: ":"), let port = UInt16(text[colon...].dropFirst()) else {
      throw UsageError("--listen takes HOST:PORT.")
    }
    var (hints, found) = (addrinfo(), UnsafeMutablePointer<addrinfo>?.none)
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    let host = text[..<colon].filter { $0 != "[" && $0 != "]" }
    guard getaddrinfo(String(host), String(port), &hints, &found) == 0, let first = found?.pointee
    else {
      throw UsageError("The host in --listen is not known.")
    }
    defer { freeaddrinfo(found) }
    socket = try Listener.listen(on: first.ai_addr, size: first.ai_addrlen, called: text)
    // The port lies at the same offset for IPv4 and IPv6.
    let bound = Listener.name(of: socket, getsockname)
    address = "https://\(text[..<colon]):\(Int(bound[2]) << 8 | Int(bound[3]))"
  }

  /// Who is at the other end, for the rate limits: a user, an IPv4 address or an IPv6 /64.
  static func client(on socket: Int32) -> String {
    let peer = name(of: socket, getpeername)
    let dotted = { (start: Int) in peer[start..<start + 4].map { String($0) }.joined(separator: ".")
    }
    switch Int32(peer.withUnsafeBytes { $0.loadUnaligned(as: sa_family_t.self) }) {
    case AF_INET: return dotted(4)
    case AF_INET6:
      if peer[8..<20].elementsEqual([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255]) { return dotted(20) }
      let groups = stride(from: 8, to: 16, by: 2).map {
        String(Int(peer[$0]) << 8 | Int(peer[$0 + 1]), radix: 16)
      }
      return groups.joined(separator: ":") + "::/64"
    default:
      var user: UInt32 = 0
      return platform_peer_user(socket, &user) == 0 ? "uid:\(user)" : "unknown"
    }
  }

  private static func listen(on name: UnsafePointer<sockaddr>, size: socklen_t, called: String)
    throws -> Int32
  {
    let type = Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue)
    let socket = try systemCall("listen on", called) {
      Glibc.socket(Int32(name.pointee.sa_family), type, 0)
    }
    var yes: Int32 = 1
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, 4)
    try systemCall("listen on", called) { bind(socket, name, size) }
    try systemCall("listen on", called) { Glibc.listen(socket, 1024) }
    return socket
  }

  private static func name(
    of socket: Int32,
    _ get: (Int32, UnsafeMutablePointer<sockaddr>?, UnsafeMutablePointer<socklen_t>?) -> Int32
  ) -> [UInt8] {
    var (storage, size) = (sockaddr_storage(), socklen_t(MemoryLayout<sockaddr_storage>.size))
    return withUnsafeMutableBytes(of: &storage) { bytes in
      _ = get(socket, bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self), &size)
      return Array(bytes)
    }
  }
}
