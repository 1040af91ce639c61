import Coding
import Dispatch
import HelperProtocol
import Platform
import Sodium
import Synchronization
import SystemProtocol

/// One owner's requests.
final class Desk: Sendable {
  let queue: DispatchQueue = DispatchQueue(label: "desk")
  let open: Atomic<Int> = Atomic(0)
}

/// One connection. The reception has it until the request is whole, and its desk after that.
final class Call: @unchecked Sendable {
  let socket: Descriptor
  let caller: Caller
  let desk: Desk
  let deadline: Int
  var request: SystemRequest?
  private let bytes: SecretBytes = SecretBytes()

  init(_ socket: Descriptor, from caller: Caller, at desk: Desk, seconds: Int) {
    (self.socket, self.caller, self.desk) = (socket, caller, desk)
    deadline = SystemClock().uptime + seconds * Instant.second
    desk.open.add(1, ordering: .acquiringAndReleasing)
  }

  deinit { desk.open.subtract(1, ordering: .acquiringAndReleasing) }

  /// Takes what has arrived. Nil if that is not all yet.
  func readSome() throws -> SystemRequest? {
    guard socket.isReadable(withinMilliseconds: 0) else { return nil }
    guard try bytes.append(upTo: 2048, socket.read) > 0 else { throw Channel.Failure.closed }
    guard bytes.count >= 4 else { return nil }
    let size = try Reader.whole(bytes[..<4]) { try $0.number(in: 0...Channel.sizeLimit) }
    return bytes.count < 4 + size ? nil : try Reader.whole(bytes[4...], SystemRequest.init)
  }

  func scanIfAsked(for service: SystemService) {
    guard case .scan(let token) = request else { return }
    var fingers: [String]?
    FingerScan(caller: caller, socket: socket).run { message in
      if case .fingers(let listed) = message { fingers = listed }
      let answer = desk.queue.sync {
        service.answer(to: message, among: fingers, token: token, for: caller)
      }
      reply(answer)
      if case .scan = answer { return true } else { return false }
    }
  }

  /// A reply fits the socket's buffer, so this never waits. A caller who has gone needs none.
  func reply(_ reply: SystemReply) {
    try? Channel(input: socket, output: socket, timeoutSeconds: 0).send(reply.write)
  }
}
