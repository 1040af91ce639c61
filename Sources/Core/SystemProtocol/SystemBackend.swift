import Backend
import HelperProtocol
import Lockout
import Platform
import Sodium

/// pinctl's side of the system service. It needs no library, and so no helper.
package struct SystemBackend: Backend {
  private let service: SystemConnection
  private let needsChip: Bool

  /// With `needsChip`, a new enrolment fails if the service cannot put it into its TPM.
  package init(
    _ settings: BackendSettings = BackendSettings(kind: .system), needsChip: Bool = false
  ) {
    service = SystemConnection(socketPath: settings.address)
    self.needsChip = needsChip
  }

  /// Whether its socket is there. One that cannot be looked for may be.
  package var isInstalled: Bool {
    do { return try Path.kind(of: service.socketPath) != nil } catch { return true }
  }

  package func checkHealth() throws { try service.expectDone(.health) }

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
    guard case .enrolled(let share, let isInChip) = try service.ask(request) else {
      throw service.unusableAnswer
    }
    return (Handle(token: token, stage: isInChip ? .inChip : .inService).stored, share)
  }

  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    let request = SystemRequest.attempt(
      token: try Handle(handle).token, proof: proof, failures: failures)
    guard case .common(let reply) = try service.ask(request), let verdict = reply.verdict else {
      throw service.unusableAnswer
    }
    return verdict
  }

  package func count(_ handle: SecretBytes) throws -> BackendCount { try count(handle) {} }

  package func count(_ handle: SecretBytes, meanwhile: () -> Void) throws -> BackendCount {
    let reply = try service.ask(.count(token: try Handle(handle).token), meanwhile: meanwhile)
    guard case .common(.backendCount(let count)) = reply else { throw service.unusableAnswer }
    return count
  }

  package func block(_ handle: SecretBytes) throws {
    try service.expectDone(.block(token: try Handle(handle).token))
  }

  package func retire(_ stored: SecretBytes) throws {
    let handle = try Handle(stored)
    do {
      try service.expectDone(.retire(token: handle.token))
    } catch let error as BackendError
      where error.kind == .lost || (error.kind == .outOfSight && handle.stage == .unconfirmed)
    {
      // It is retired already, or was never made.
    }
  }

  /// The caller's enrolments that have none of these handles.
  package func leftovers(besides handles: [SecretBytes]) throws -> [Leftover] {
    let reply = try service.ask(
      .listLeftovers(besides: handles.compactMap { try? Handle($0).token }))
    guard case .leftovers(let all) = reply else { throw service.unusableAnswer }
    return all
  }

  package func retire(_ leftover: Leftover) throws {
    try service.expectDone(.retireLeftover(id: leftover.id))
  }
}
