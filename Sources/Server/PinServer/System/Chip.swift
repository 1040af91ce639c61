import Backend
import Glibc
import Lockout
import Sodium

/// The TPM behind the system service. Each method is for one owner, whose requests never overlap.
struct Chip {
  /// A chip has room for some dozens of indices, and disk unlock and others need theirs. Each of these
  /// may have a successor beside it.
  private static let walletsInAll: Int = 8
  private static let walletsPerOwner: Int = 3

  let store: SharedStore
  let connect: () -> any Backend
  let log: (String) -> Void

  /// Returns the row that `Store.completeChipRow` ties to the enrolment. Until then the index is unused.
  func enrol(proof: Key, policy: Policy, owner: uid_t, wallet: String, predecessor: SecretBytes?)
    throws
    -> (row: Int, handle: SecretBytes, share: Key)
  {
    removeUnused(of: owner)
    var row = 0
    let made = try connect().enrol(proof: proof, policy: policy, predecessor: predecessor) {
      handle in
      row = try store.use { store in
        let all = try store.chipHolders()
        let isSuccessor = predecessor != nil && all.count { $0.wallet == wallet } == 1
        guard
          isSuccessor
            || (all.count < Chip.walletsInAll
              && all.count { $0.owner == owner } < Chip.walletsPerOwner)
        else {
          throw BackendError(
            .unavailable, "pinctl, or this user, has used its part of the TPM's memory.")
        }
        return try store.rememberChipHandle(handle, owner: owner, wallet: wallet)
      }
    }
    return (row, made.handle, made.share)
  }

  /// Nil if the chip keeps its count to itself. It holds the limit all the same.
  func failures(_ handle: SecretBytes) throws -> Int? {
    do {
      return try connect().count(handle).failures
    } catch let error as BackendError where error.kind == .countUnreadable {
      return nil
    } catch {
      throw Chip.reworded(error)
    }
  }

  func attempt(_ handle: SecretBytes, proof: Key, failures: Int) throws -> Verdict {
    do {
      return try connect().attempt(handle, proof: proof, failures: failures)
    } catch {
      throw Chip.reworded(error)
    }
  }

  func block(_ handle: SecretBytes) throws {
    do { try connect().block(handle) } catch { throw Chip.reworded(error) }
  }

  /// No request reaches such an index any more. One that resists is tried again the next time.
  func removeUnused(of owner: uid_t) {
    do {
      for (row, handle) in try store.use({ try $0.unusedChipRows(of: owner) }) {
        do {
          try connect().retire(handle)
        } catch let error as BackendError where error.kind == .outOfSight {
          // The index is in another chip, and holds nothing without the sealed share in this row.
        }
        try store.use { try $0.forgetChipRow(row) }
      }
    } catch {
      log("event=index-not-removed user=\(owner) error=\"\(ServerError.cause(of: error))\"")
    }
  }

  /// The helper's hints are for a user who reaches the TPM directly.
  private static func reworded(_ error: any Error) -> BackendError {
    let kind = (error as? BackendError)?.kind ?? .unavailable
    return BackendError(
      kind, "The system service keeps this wallet in the TPM. " + ServerError.cause(of: error),
      hint:
        "If the TPM cannot be mended, 'pinctl reset-via-seed' sets a new PIN, and keeps the secrets."
    )
  }
}
