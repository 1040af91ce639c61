import Lockout
import Platform
import Sodium

/// A backend on this machine that only has to say where its counters are stored.
package protocol CountingBackend: Backend {
  var clock: any Clock { get }

  /// For a counter that is about to be saved.
  func makeHandle() throws -> SecretBytes
  /// Throws a `lost` error if the counter is missing or altered.
  func load(_ handle: SecretBytes) throws -> Counter
  func save(_ counter: Counter, as handle: SecretBytes) throws
}

extension CountingBackend {
  package func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    let (handle, share) = (try makeHandle(), Key.random())
    try remember(handle)
    try save(Counter(proof: proof, share: share, policy: policy), as: handle)
    return (handle, share)
  }

  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    var counter = try load(handle)
    let store: Counter.Save = { try save($0, as: handle) }
    let attempt = try counter.countAttempt(failures: failures, at: try clock.now(), save: store)
    return try attempt.compare(proof: proof, save: store)
  }

  package func count(_ handle: SecretBytes) throws -> BackendCount {
    var counter = try load(handle)
    return try counter.count(at: try clock.now()) { try save($0, as: handle) }
  }

  package func block(_ handle: SecretBytes) throws {
    var counter = try load(handle)
    try counter.block { try save($0, as: handle) }
  }
}
