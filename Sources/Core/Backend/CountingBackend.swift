import Coding
import Lockout
import Platform
import Sodium

/// A backend on this machine that only has to say where its counters are stored.
package protocol CountingBackend: Backend {
  var clock: any Clock { get }
  /// What to say when a counter is missing or unreadable.
  var lost: BackendError { get }

  func load(_ name: String) throws -> SecretBytes?
  func save(_ stored: SecretBytes, as name: String) throws
  func remove(_ name: String) throws
}

extension CountingBackend {
  package func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    let (handle, share) = (SecretBytes.random(count: 16), Key.random())
    try remember(handle)
    try save(Counter(proof: proof, share: share, policy: policy).stored, as: Array(handle).hex)
    return (handle, share)
  }

  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    try withCounter(handle) { counter, save in
      let attempt = try counter.countAttempt(failures: failures, at: try clock.now(), save: save)
      return try attempt.compare(proof: proof, save: save)
    }
  }

  package func count(_ handle: SecretBytes) throws -> Tally {
    try withCounter(handle) { try $0.count(at: try clock.now(), save: $1) }
  }

  package func block(_ handle: SecretBytes) throws {
    try withCounter(handle) { try $0.block(save: $1) }
  }

  package func retire(_ handle: SecretBytes) throws { try remove(Array(handle).hex) }

  private func withCounter<Result>(
    _ handle: SecretBytes, _ body: (inout Counter, Counter.Save) throws -> Result
  ) throws -> Result {
    let name = Array(handle).hex
    guard let stored = try load(name) else { throw lost }
    var counter: Counter
    do {
      counter = try Counter(stored: stored)
    } catch FormatError.malformed {
      throw lost
    }
    return try body(&counter) { try save($0.stored, as: name) }
  }
}
