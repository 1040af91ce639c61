import Backend
import Lockout
import Sodium

/// A backend that differs from `base` only in what it implements itself.
package protocol BackendWrapper: Backend {
  var base: any Backend { get }
}

extension BackendWrapper {
  package func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    try base.enrol(proof: proof, policy: policy, predecessor: predecessor, remember: remember)
  }

  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    try base.attempt(handle, proof: proof, failures: failures)
  }

  package func count(_ handle: SecretBytes) throws -> BackendCount { try base.count(handle) }
  package func block(_ handle: SecretBytes) throws { try base.block(handle) }
  package func retire(_ handle: SecretBytes) throws { try base.retire(handle) }

  package func retireSiblings(of handle: SecretBytes) throws { try base.retireSiblings(of: handle) }
}

struct BackendWithoutWaits: BackendWrapper {
  let base: any Backend

  func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    var policy = policy
    policy.delay = 0
    return try base.enrol(
      proof: proof, policy: policy, predecessor: predecessor, remember: remember)
  }
}
