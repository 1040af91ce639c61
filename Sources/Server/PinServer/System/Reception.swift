import Backend
import Coding
import Dispatch
import Glibc
import HelperProtocol
import Platform
import Sodium
import Synchronization
import SystemProtocol

/// The system service's socket. One thread takes connections and reads them without ever waiting for one,
/// and each owner's requests then run in a queue of that owner's. So a caller holds up only themselves.
package final class Reception {
  package static let connectionsPerOwner: Int = 8
  private static let secondsForRequest: Int = 5

  private let listener: Descriptor
  private let service: SystemService
  private var subordinates: SubordinateIDs
  private var reading: [Call] = []
  private var desks: [uid_t: Desk] = [:]
  /// Each enrolment leaves a row for good, and each attempt wears a chip's memory and writes to the log.
  private var writes: RateLimiter<uid_t> = RateLimiter(perSecond: 10, burst: 1000)

  package init(
    on listener: Descriptor, for service: SystemService,
    subordinates: SubordinateIDs = SubordinateIDs()
  ) {
    (self.listener, self.service, self.subordinates) = (listener, service, subordinates)
    _ = fcntl(listener.number, F_SETFL, O_NONBLOCK)
  }

  /// Returns once it has been idle that long or is to stop, and all that it took is answered. Whoever
  /// connects after that waits in the socket for the next start.
  package func run(idleSeconds: Int, mustStop: () -> Bool) {
    var lastBusy = SystemClock().uptime
    while true {
      let isStopping = mustStop() || SystemClock().uptime - lastBusy > idleSeconds * Instant.second
      desks = desks.filter { $0.value.open.load(ordering: .acquiring) > 0 }
      if isStopping, desks.isEmpty { return }
      Descriptor.waitForInput(
        from: reading.map(\.socket) + (isStopping ? [] : [listener]), milliseconds: 200)
      if !isStopping { acceptSome() }
      if !isStopping, !desks.isEmpty { lastBusy = SystemClock().uptime }
      reading.removeAll(where: advance)
    }
  }

  /// Not all, or a flood would keep the others from being read.
  private func acceptSome() {
    for _ in 0..<64 {
      let number = accept(listener.number, nil, nil)
      // Out of descriptors, the listener stays readable.
      if number < 0 {
        return errno == EAGAIN ? () : SystemClock.sleep(nanoseconds: Instant.second / 100)
      }
      let socket = Descriptor(owning: number, "a caller")
      guard let user = socket.peerUser else { continue }
      let caller = subordinates.caller(user)
      let desk = desks[caller.owner] ?? Desk()
      desks[caller.owner] = desk
      let call = Call(socket, from: caller, at: desk, seconds: Reception.secondsForRequest)
      if desk.open.load(ordering: .acquiring) > Reception.connectionsPerOwner {
        call.reply(.busy)
      } else {
        reading.append(call)
      }
    }
  }

  /// Returns whether there is no more to read from it.
  private func advance(_ call: Call) -> Bool {
    do {
      guard let request = try call.readSome() else { return SystemClock().uptime > call.deadline }
      switch request {
      case .enrol, .attempt:
        guard writes.wait(for: call.caller.owner, at: SystemClock().uptime) == 0 else {
          call.reply(.busy)
          return true
        }
      default: break
      }
      call.request = request
      call.desk.queue.async { [service] in
        if let request = call.request { call.reply(service.answer(request, from: call.caller)) }
      }
    } catch FormatError.newer {
      let error = BackendError(
        .unavailable, "The system service is of another version.",
        hint: "Upgrade pinctl and pinctl-system together.")
      call.reply(.common(.failed(error)))
    } catch {
      // What is no request gets no answer.
    }
    return true
  }
}

/// One owner's requests.
private final class Desk: Sendable {
  let queue: DispatchQueue = DispatchQueue(label: "desk")
  let open: Atomic<Int> = Atomic(0)
}

/// One connection. The reception has it until the request is whole, and its desk after that.
private final class Call: @unchecked Sendable {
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

  /// A reply fits the socket's buffer, so this never waits. A caller who has gone needs none.
  func reply(_ reply: SystemReply) {
    try? Channel(input: socket, output: socket, timeoutSeconds: 0).send(reply.write)
  }
}
