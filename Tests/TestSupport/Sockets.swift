import Foundation
import Platform
import Synchronization

private func withUnixSocket(
  _ path: String, _ call: (Int32, UnsafePointer<sockaddr>, socklen_t) -> Int32
) throws -> Descriptor {
  let socket = Descriptor(owning: Glibc.socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0), path)
  var name = sockaddr_un()
  name.sun_family = sa_family_t(AF_UNIX)
  withUnsafeMutableBytes(of: &name.sun_path) { $0.copyBytes(from: path.utf8) }
  try withUnsafePointer(to: name) { name in
    try name.withMemoryRebound(to: sockaddr.self, capacity: 1) { name in
      _ = try systemCall("use", path) {
        call(socket.number, name, socklen_t(MemoryLayout<sockaddr_un>.size))
      }
    }
  }
  return socket
}

package func connectTo(_ path: String) throws -> Descriptor { try withUnixSocket(path, connect) }

package func listenAt(_ path: String) throws -> Descriptor {
  let listener = try withUnixSocket(path, bind)
  listen(listener.number, 16)
  return listener
}

extension Descriptor {
  /// What arrives within the time; empty at the end of the stream, nil if nothing does.
  package func receive(withinMilliseconds limit: Int) -> [UInt8]? {
    guard isReadable(withinMilliseconds: limit) else { return nil }
    return [UInt8](unsafeUninitializedCapacity: 1 << 16) { buffer, count in
      count = (try? read(into: UnsafeMutableRawBufferPointer(buffer))) ?? 0
    }
  }

  package func transmit(_ bytes: [UInt8]) {
    _ = send(number, bytes, bytes.count, Int32(MSG_NOSIGNAL))
  }
}

/// Stands between a helper and a real service, for faults that the service cannot be told to have.
package final class Relay: Sendable {
  package enum Action: Sendable {
    case pass, dropReply
    case answer([UInt8])
  }

  private let isStopped = Atomic(false)

  package init(
    at path: String, to target: String, _ decide: @escaping @Sendable ([UInt8]) -> Action
  ) throws {
    let listener = try listenAt(path)
    Thread.detachNewThread { [self] in
      while !isStopped.load(ordering: .relaxed) {
        guard listener.isReadable(withinMilliseconds: 50) else { continue }
        let client = Descriptor(owning: accept(listener.number, nil, nil), path)
        guard let request = client.receive(withinMilliseconds: 5000), !request.isEmpty else {
          continue
        }
        let action = decide(request)
        if case .answer(let reply) = action {
          client.transmit(reply)
          continue
        }
        guard let service = try? connectTo(target) else { continue }
        service.transmit(request)
        var patience = 5000
        while let reply = service.receive(withinMilliseconds: patience), !reply.isEmpty {
          if case .pass = action { client.transmit(reply) }
          patience = 20
        }
      }
    }
  }

  package func stop() { isStopped.store(true, ordering: .relaxed) }
}
