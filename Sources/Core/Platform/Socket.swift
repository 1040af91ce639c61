import CPlatform
import Glibc

extension Descriptor {
  /// The time-out is for a listener whose queue is full.
  package static func connected(to path: String, timeoutSeconds: Int) throws(SystemError)
    -> Descriptor
  {
    var name = sockaddr_un()
    name.sun_family = sa_family_t(AF_UNIX)
    guard path.utf8.count < MemoryLayout.size(ofValue: name.sun_path) else {
      throw SystemError("reach", path, code: ENAMETOOLONG)
    }
    withUnsafeMutableBytes(of: &name.sun_path) { $0.copyBytes(from: path.utf8) }
    let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    let socket = Descriptor(
      owning: try systemCall("reach", path) { Glibc.socket(AF_UNIX, type, 0) }, path)
    var timeout = timeval(tv_sec: timeoutSeconds, tv_usec: 0)
    setsockopt(
      socket.number, SOL_SOCKET, SO_SNDTIMEO, &timeout, socklen_t(MemoryLayout<timeval>.size))
    try systemCall("reach", path) {
      withUnsafeBytes(of: name) {
        connect(
          socket.number, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count)
        )
      }
    }
    return socket
  }

  /// The kernel's word for who connected to this Unix socket, or for who made the one that it is connected to.
  package var peerUser: uid_t? {
    var user: uid_t = 0
    return platform_peer_user(number, &user) == 0 ? user : nil
  }
}
