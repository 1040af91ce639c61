import Backend
import Coding
import Lockout
import Platform
import Sodium

/// pinctl's side of a backend that lives in a helper program.
package struct HelperBackend: Backend {
  private let path: String
  private let settings: BackendSettings
  private let credential: SecretBytes
  private let lock: FileLock?

  package init(
    _ settings: BackendSettings, credential: SecretBytes?, lock: FileLock?,
    beside program: String? = nil
  ) throws {
    path = try Helper.find("pinctl-backend-" + settings.kind.name, beside: program)
    self.settings = settings
    self.credential = credential ?? SecretBytes()
    self.lock = lock
  }

  package func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key) {
    let operation = HelperRequest.Operation.enrol(proof: proof, policy: policy)
    let reply = try ask(operation, predecessor ?? SecretBytes(), remember: remember)
    guard case .enrolled(let handle, let share) = reply else { throw nonsense }
    return (handle, share)
  }

  package func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    switch try ask(.attempt(proof: proof, failures: failures), handle) {
    case .right(let share): .right(share: share)
    case .wrong: .wrong
    case .tally(let tally): .refused(tally)
    default: throw nonsense
    }
  }

  package func count(_ handle: SecretBytes) throws -> Tally {
    guard case .tally(let tally) = try ask(.count, handle) else { throw nonsense }
    return tally
  }

  package func block(_ handle: SecretBytes) throws {
    guard case .done = try ask(.block, handle) else { throw nonsense }
  }

  package func retire(_ handle: SecretBytes) throws {
    guard case .done = try ask(.retire, handle) else { throw nonsense }
  }

  /// Seconds. A keyring answers at once or never; real TPMs are slow at making keys.
  private var patience: Int { settings.kind == .keyring ? 5 : settings.kind == .tpm ? 15 : 10 }

  private var nonsense: BackendError {
    BackendError(
      .unavailable, "The \(settings.kind.name) helper gave no usable answer.",
      hint: "Check that \(path) runs, and is of the same version as pinctl.")
  }

  private func ask(
    _ operation: HelperRequest.Operation, _ handle: SecretBytes,
    remember: (SecretBytes) throws -> Void = { _ in }
  ) throws -> HelperReply {
    let helper = try Helper(path: path, lock: lock, patience: patience)
    let request = HelperRequest(
      settings: settings, credential: credential, handle: handle, operation: operation)
    var reply = try exchange(with: helper, request.write)
    if case .remember(let handle) = reply {
      do {
        try remember(handle)
      } catch {
        // Anything but an empty message calls it off, and lets the helper clean up.
        _ = try? exchange(with: helper) { $0.flag(false) }
        throw error
      }
      reply = try exchange(with: helper) { _ in }
    }
    if case .failed(let error) = reply { throw error }
    return reply
  }

  private func exchange(with helper: Helper, _ message: (Writer) -> Void) throws -> HelperReply {
    do {
      try helper.channel.send(message)
      return try helper.channel.receive(HelperReply.init)
    } catch Channel.Failure.timedOut {
      throw BackendError(
        .unavailable, "The \(settings.kind.name) did not answer within \(patience) seconds.")
    } catch {
      throw nonsense
    }
  }
}
