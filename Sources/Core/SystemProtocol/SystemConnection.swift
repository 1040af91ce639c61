import Backend
import Glibc
import HelperProtocol
import Platform
import Sodium

/// Carries requests to the system service's socket.
struct SystemConnection {
  typealias Exchange = (reply: SystemReply, channel: Channel)

  private static let adviceToStart: String =
    "Start it with 'sudo systemctl restart pinctl-system.socket'. A new wallet does without it with --backend file."

  let socketPath: String

  var unusableAnswer: BackendError {
    BackendError(
      .unavailable, "The system service gave no usable answer.",
      hint: "Try again. 'journalctl -u pinctl-system' has its log.")
  }

  func expectDone(_ request: SystemRequest) throws {
    guard case .common(.done) = try ask(request) else { throw unusableAnswer }
  }

  func ask(_ request: SystemRequest, meanwhile: () -> Void = {}) throws -> SystemReply {
    try open(request, meanwhile: meanwhile).reply
  }

  /// Returns the first reply, and where any further ones come.
  func open(_ request: SystemRequest, meanwhile: () -> Void = {}) throws -> Exchange {
    let seconds =
      switch request {
      case .enrol, .attempt: BackendAbilities.writeTimeoutSeconds
      default: BackendKind.system.abilities.timeoutSeconds
      }
    var last = try exchange(request, seconds: seconds, meanwhile: meanwhile)
    let deadline = SystemClock().uptime + seconds * Instant.second
    while case .busy = last.reply {
      guard SystemClock().uptime < deadline else {
        throw BackendError(
          .unavailable, "Other programs of yours keep the system service busy.",
          hint: "End them, and try again.")
      }
      SystemClock.sleep(nanoseconds: Random.number(below: Instant.second / 20))
      last = try exchange(request, seconds: seconds) {}
    }
    if case .common(.failed(let error)) = last.reply { throw error }
    return last
  }

  private func exchange(_ request: SystemRequest, seconds: Int, meanwhile: () -> Void) throws
    -> Exchange
  {
    let socket = try connect(seconds: seconds)
    let channel = Channel(input: socket, output: socket, timeoutSeconds: seconds)
    // A busy service answers without reading, and may have closed its end already.
    do { try channel.send(request.write) } catch { shutdown(socket.number, Int32(SHUT_WR)) }
    meanwhile()
    do {
      return (try channel.receive(SystemReply.init), channel)
    } catch Channel.Failure.timedOut {
      throw BackendError(
        .unavailable, "The system service did not answer within \(seconds) seconds.",
        hint: SystemConnection.adviceToStart)
    } catch {
      throw unusableAnswer
    }
  }

  private func connect(seconds: Int) throws -> Descriptor {
    let socket: Descriptor
    do {
      socket = try Descriptor.connected(to: socketPath, timeoutSeconds: seconds)
    } catch  where error.code == ENOENT {
      throw BackendError(
        .outOfSight,
        "There is no system service at \(socketPath). A PIN that was set with it works only on that machine.",
        hint: "Install pinctl-system, with 'Scripts/install.sh --system' in a clone.")
    } catch {
      throw BackendError(
        .unavailable, "The system service does not answer. \(error.message)",
        hint: SystemConnection.adviceToStart)
    }
    // Whoever listens there gets the proof.
    guard socket.peerUser == 0 else {
      throw BackendError(
        .unavailable, "Root did not make \(socketPath), so nothing was sent to it.",
        hint: "Run pinctl outside any user namespace, and check who may write to that folder.")
    }
    return socket
  }
}
