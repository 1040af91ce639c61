import Backend
import Glibc
import HelperProtocol
import Lockout
import Platform
import Sodium

/// What pinctl stores of an enrolment: its token, and a byte for how far it has come.
private struct Handle {
  enum Stage: UInt8 {
    /// No PIN is in force under such a one, so if the service does not know it, nothing is lost sight of.
    case unconfirmed
    case inService, inChip
  }

  let token: Key
  let stage: Stage

  var stored: SecretBytes {
    let bytes = SecretBytes(copying: token)
    bytes.append(stage.rawValue)
    return bytes
  }
}

extension Handle {
  init(_ stored: SecretBytes) throws {
    guard let token = Key(stored.dropLast()), let stage = stored.last.flatMap(Stage.init) else {
      throw BackendError(.lost, "Its enrolment names nothing in the system service.")
    }
    self.init(token: token, stage: stage)
  }
}

/// pinctl's side of the system service. It needs no library, and so no helper.
package struct SystemBackend: Backend {
  private static let adviceToStart: String =
    "Start it with 'sudo systemctl restart pinctl-system.socket'. A new wallet does without it with --backend file."

  private let socketPath: String
  private let needsChip: Bool

  /// With `needsChip`, a new enrolment fails if the service cannot put it into its TPM.
  package init(
    _ settings: BackendSettings = BackendSettings(kind: .system), needsChip: Bool = false
  ) {
    socketPath = settings.address
    self.needsChip = needsChip
  }

  /// Whether its socket is there. One that cannot be looked for may be.
  package var isInstalled: Bool {
    do { return try Path.kind(of: socketPath) != nil } catch { return true }
  }

  package func checkHealth() throws { try expectDone(.health) }

  package func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    // Without an answer there is nothing to remember, and nobody to retire it.
    try checkHealth()
    let token = Key.random()
    try remember(Handle(token: token, stage: .unconfirmed).stored)
    let request = SystemRequest.enrol(
      token: token, proof: proof, policy: policy,
      predecessor: predecessor.flatMap { try? Handle($0).token }, needsChip: needsChip)
    guard case .enrolled(let share, let isInChip) = try ask(request) else { throw unusableAnswer }
    return (Handle(token: token, stage: isInChip ? .inChip : .inService).stored, share)
  }

  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    let request = SystemRequest.attempt(
      token: try Handle(handle).token, proof: proof, failures: failures)
    guard case .common(let reply) = try ask(request), let verdict = reply.verdict else {
      throw unusableAnswer
    }
    return verdict
  }

  package func count(_ handle: SecretBytes) throws -> BackendCount { try count(handle) {} }

  package func count(_ handle: SecretBytes, meanwhile: () -> Void) throws -> BackendCount {
    let reply = try ask(.count(token: try Handle(handle).token), meanwhile: meanwhile)
    guard case .common(.backendCount(let count)) = reply else { throw unusableAnswer }
    return count
  }

  package func block(_ handle: SecretBytes) throws {
    try expectDone(.block(token: try Handle(handle).token))
  }

  package func retire(_ stored: SecretBytes) throws {
    let handle = try Handle(stored)
    do {
      try expectDone(.retire(token: handle.token))
    } catch let error as BackendError
      where error.kind == .lost || (error.kind == .outOfSight && handle.stage == .unconfirmed)
    {
      // It is retired already, or was never made.
    }
  }

  /// The caller's enrolments that have none of these handles.
  package func leftovers(besides handles: [SecretBytes]) throws -> [Leftover] {
    let reply = try ask(.listLeftovers(besides: handles.compactMap { try? Handle($0).token }))
    guard case .leftovers(let all) = reply else { throw unusableAnswer }
    return all
  }

  package func retire(_ leftover: Leftover) throws {
    try expectDone(.retireLeftover(id: leftover.id))
  }

  private var unusableAnswer: BackendError {
    BackendError(
      .unavailable, "The system service gave no usable answer.",
      hint: "Try again. 'journalctl -u pinctl-system' has its log.")
  }

  private func expectDone(_ request: SystemRequest) throws {
    guard case .common(.done) = try ask(request) else { throw unusableAnswer }
  }

  private func ask(_ request: SystemRequest, meanwhile: () -> Void = {}) throws -> SystemReply {
    let seconds =
      switch request {
      case .enrol, .attempt: BackendAbilities.writeTimeoutSeconds
      default: BackendKind.system.abilities.timeoutSeconds
      }
    var reply = try exchange(request, seconds: seconds, meanwhile: meanwhile)
    let deadline = SystemClock().uptime + seconds * Instant.second
    while case .busy = reply {
      guard SystemClock().uptime < deadline else {
        throw BackendError(
          .unavailable, "Other programs of yours keep the system service busy.",
          hint: "End them, and try again.")
      }
      SystemClock.sleep(nanoseconds: Random.number(below: Instant.second / 20))
      reply = try exchange(request, seconds: seconds) {}
    }
    if case .common(.failed(let error)) = reply { throw error }
    return reply
  }

  private func exchange(_ request: SystemRequest, seconds: Int, meanwhile: () -> Void) throws
    -> SystemReply
  {
    let socket = try connect(seconds: seconds)
    let channel = Channel(input: socket, output: socket, timeoutSeconds: seconds)
    // A busy service answers without reading, and may have closed its end already.
    do { try channel.send(request.write) } catch { shutdown(socket.number, Int32(SHUT_WR)) }
    meanwhile()
    do {
      return try channel.receive(SystemReply.init)
    } catch Channel.Failure.timedOut {
      throw BackendError(
        .unavailable, "The system service did not answer within \(seconds) seconds.",
        hint: SystemBackend.adviceToStart)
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
        hint: SystemBackend.adviceToStart)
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
