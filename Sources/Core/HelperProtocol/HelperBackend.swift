import Backend
import Lockout
import Platform
import Sodium

/// pinctl's side of a backend that lives in a helper program.
package struct HelperBackend: Backend {
  private let client: HelperClient

  /// `userCanAnswer` is asked when the backend shows a prompt of its own.
  /// `program` is the pinctl beside which the helper is looked for, if not the running one.
  package init(
    _ settings: BackendSettings, credential: SecretBytes?, lock: FileLock,
    userCanAnswer: @escaping () -> Bool = { false },
    beside program: String? = nil, clock: any Clock = SystemClock(),
    writeTimeoutSeconds: Int = BackendAbilities.writeTimeoutSeconds
  ) {
    client = HelperClient(
      settings, credential: credential, inherited: [lock.descriptor], userCanAnswer: userCanAnswer,
      beside: program, clock: clock)
    client.writeTimeoutSeconds = writeTimeoutSeconds
  }

  package func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    let operation = HelperRequest.Operation.enrol(proof: proof, policy: policy)
    let reply = try client.ask(operation, predecessor ?? SecretBytes(), remember: remember)
    guard case .enrolled(let handle, let share) = reply else { throw client.unusableAnswer }
    return (handle, share)
  }

  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    let reply = try client.ask(.attempt(proof: proof, failures: failures), handle)
    guard let verdict = reply.verdict else { throw client.unusableAnswer }
    return verdict
  }

  package func count(_ handle: SecretBytes) throws -> BackendCount { try client.count(handle) }

  package func count(_ handle: SecretBytes, meanwhile: () -> Void) throws -> BackendCount {
    try client.count(handle, meanwhile: meanwhile)
  }

  package func block(_ handle: SecretBytes) throws {
    guard case .done = try client.ask(.block, handle) else { throw client.unusableAnswer }
  }

  package func retire(_ handle: SecretBytes) throws {
    guard case .done = try client.ask(.retire, handle) else { throw client.unusableAnswer }
  }

  package func retireSiblings(of handle: SecretBytes) throws {
    guard case .done = try client.ask(.retireSiblings, handle) else { throw client.unusableAnswer }
  }
}

/// A helper's backend for a caller without the lock.
package struct HelperBackendReader: BackendReader {
  private let client: HelperClient

  package init(
    _ settings: BackendSettings, credential: SecretBytes?, userCanAnswer: @escaping () -> Bool
  ) {
    client = HelperClient(
      settings, credential: credential, inherited: [], userCanAnswer: userCanAnswer, beside: nil)
  }

  package func count(_ handle: SecretBytes) throws -> BackendCount { try client.count(handle) }
}
