import Backend
import Coding
import Dispatch
import Glibc
import HelperProtocol
import Platform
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
      if service.holdsFingerShares { lastBusy = SystemClock().uptime }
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
      case .enrol, .attempt, .scan:
        guard writes.wait(for: call.caller.owner, at: SystemClock().uptime) == 0 else {
          call.reply(.busy)
          return true
        }
      default: break
      }
      call.request = request
      call.desk.queue.async { [service] in
        guard let request = call.request else { return }
        let reply = service.answer(request, from: call.caller)
        call.reply(reply)
        if case .hasFingerShare(true) = reply {
          // A scan waits for a person, so it leaves the desk free.
          DispatchQueue(label: "scan").async { call.scanIfAsked(for: service) }
        }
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
