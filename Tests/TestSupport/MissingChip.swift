import Backend
import Lockout
import Sodium

/// For a system service in the test's own process, which then goes without a TPM.
package struct MissingChip: Backend {
  private let failure = BackendError(.unavailable, "There is none.")

  package init() {}

  package func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) { throw failure }
  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    throw failure
  }
  package func count(_ handle: SecretBytes) throws -> BackendCount { throw failure }
  package func block(_ handle: SecretBytes) throws { throw failure }
  package func retire(_ handle: SecretBytes) throws { throw failure }
}
