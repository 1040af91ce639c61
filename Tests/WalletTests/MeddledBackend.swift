import Backend
import Simulation
import Sodium

/// What to do on either side of the backend's attempt.
final class Hooks {
  var before: () throws -> Void = {}
  var after: () throws -> Void = {}
}

struct MeddledBackend: BackendWrapper {
  let base: any Backend
  let hooks: Hooks

  func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    try hooks.before()
    let verdict = try base.attempt(handle, proof: proof, failures: failures)
    try hooks.after()
    return verdict
  }
}
