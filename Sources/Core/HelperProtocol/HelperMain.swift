import Backend
import Coding
import Glibc
import Platform

extension HelperProcess {
  /// The whole life of a backend helper: a request from standard input, and its reply. After a count
  /// it stays for the attempt, which spares a PIN check the start of a second helper.
  package static func serve(_ makeBackend: (HelperRequest) throws -> any Backend) -> Never {
    Process.harden()
    DebugSwitches.turnOff()
    // A daemon that a library starts must not inherit the wallet's lock.
    _ = fcntl(3, F_SETFD, FD_CLOEXEC)
    while true {
      alarm(UInt32(lifetime))
      let reply: HelperReply
      var staysOn = false
      do {
        let request = try Channel.standard.receive(HelperRequest.init)
        if request.operation.isAttempt {
          // Logging out or stopping a service signals every process, and not pinctl alone.
          Interrupts.ignore()
          alarm(UInt32(lifetimeDuringAttempt))
        }
        // The backend has let go of all that others may need by the time that pinctl hears the reply.
        reply = try answer(request, with: try makeBackend(request))
        if case .count = request.operation { staysOn = true }
      } catch {
        reply = .failed(describe(error))
      }
      guard (try? Channel.standard.send(reply.write)) != nil else { exit(1) }
      guard staysOn else { exit(0) }
    }
  }

  private static func describe(_ error: any Error) -> BackendError {
    switch error {
    case let error as BackendError: error
    case let error as SystemError: BackendError(.unavailable, error.message)
    case is FormatError:
      BackendError(
        .unavailable, "The helper met data of another version.",
        hint: "Upgrade pinctl and its helpers together.")
    default: BackendError(.unavailable, "The helper failed with \(type(of: error)).")
    }
  }

  /// Asks pinctl for more time. False if it says no, or is gone.
  package static func mayWait(for reason: HelperWait) -> Bool {
    do {
      try Channel.standard.send(HelperReply.waiting(reason).write)
      let mayWait = try Channel.standard.receive { try $0.flag() }
      // Setting the alarm returns what was left of the last one, which may be the longer.
      alarm(max(alarm(0), UInt32(lifetime)))
      return mayWait
    } catch {
      return false
    }
  }

  private static func answer(_ request: HelperRequest, with backend: any Backend) throws
    -> HelperReply
  {
    let handle = request.handle
    switch request.operation {
    case .enrol(let proof, let policy):
      let made = try backend.enrol(
        proof: proof, policy: policy, predecessor: handle.isEmpty ? nil : handle
      ) {
        try Channel.standard.send(HelperReply.remember(handle: $0).write)
        try Channel.standard.receive { _ in }
      }
      return .enrolled(handle: made.handle, share: made.share)
    case .attempt(let proof, let failures):
      return HelperReply(try backend.attempt(handle, proof: proof, failures: failures))
    case .count: return .backendCount(try backend.count(handle))
    case .block: try backend.block(handle)
    case .retire: try backend.retire(handle)
    case .retireSiblings: try backend.retireSiblings(of: handle)
    }
    return .done
  }
}
