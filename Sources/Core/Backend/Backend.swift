import Lockout
import Sodium

/// What a backend does for a caller that does not hold the wallet's lock.
///
/// A handle is whatever a backend needs to find an enrolment again. It may hold a token.
package protocol BackendReader {
  func count(_ handle: SecretBytes) throws -> BackendCount
  /// The same. A backend that takes a while runs `meanwhile` as it works, and others do not run it.
  func count(_ handle: SecretBytes, meanwhile: () -> Void) throws -> BackendCount
}

extension BackendReader {
  package func count(_ handle: SecretBytes, meanwhile: () -> Void) throws -> BackendCount {
    try count(handle)
  }
}

/// Keeps a share and a count, and gives up the share only for the right proof. Making one takes the
/// wallet's lock.
package protocol Backend: BackendReader {
  /// Calls `remember` with a handle before it creates anything, so that whatever a crash leaves
  /// behind can be retired. `predecessor` stays alive.
  func enrol(
    proof: Key, policy: Policy, predecessor: SecretBytes?, remember: (SecretBytes) throws -> Void
  ) throws -> (handle: SecretBytes, share: Key)

  /// Counts, then compares. `failures` is the caller's own count, which can only raise this one.
  func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict
  /// Destroys only the share.
  func block(_ handle: SecretBytes) throws
  /// Removes the enrolment. One that is shown to be gone is no error, and one that is out of sight is.
  func retire(_ handle: SecretBytes) throws
  /// Removes every other enrolment that stems from the same invite, whoever made it.
  func retireSiblings(of handle: SecretBytes) throws
}

extension Backend {
  /// Only a backend that takes invites has siblings.
  package func retireSiblings(of handle: SecretBytes) throws {}
}

package enum Verdict {
  case right(share: Key)
  case wrong
  /// Not checked: a wait is running, or the enrolment is blocked.
  case refused(BackendCount)
}

/// Backends word their own errors, since only they know the cause and the way out.
package struct BackendError: Error, Equatable {
  package enum Kind: UInt8, Sendable {
    /// No answer now; a later try may get one.
    case unavailable
    /// It has shown that the enrolment is gone, or never was.
    case lost
    /// It needs something else from the user, such as an invite or a lower limit.
    case rejected
    /// It is there and checks proofs, but will not tell its count.
    case countUnreadable
    /// It answered, and does not have the enrolment, but it may not be the store that was given it.
    /// That store may still hold the share.
    case outOfSight
  }

  package let kind: Kind
  package let message: String
  package let hint: String

  package init(_ kind: Kind, _ message: String, hint: String = "") {
    self.kind = kind
    self.message = message
    self.hint = hint
  }
}
