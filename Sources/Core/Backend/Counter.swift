import Coding
import Lockout
import Platform
import Sodium

/// One enrolment's share and count: the count-then-compare rule of the file, keyring, server
/// and system backends, which differ only in where `save` puts it.
package struct Counter {
  package static let format: StoredFormat = StoredFormat(letter: "C", version: 1)
  package typealias Save = (Counter) throws -> Void

  private enum Contents {
    case open(proofDigest: [UInt8], share: Key)
    case closed(BackendCount.Stage)
  }

  package let policy: Policy
  private var record: FailureRecord = .clear
  private var contents: Contents

  package init(proof: Key, share: Key, policy: Policy) {
    self.policy = policy
    contents = .open(proofDigest: Counter.digest(of: proof), share: share)
  }

  /// For a share that a chip keeps, and that only `Attempt.compare(in:)` reaches. No proof opens this one.
  package init(forChipWith policy: Policy) {
    self.init(proof: .random(), share: .random(), policy: policy)
  }

  package var holdsShare: Bool {
    if case .open = contents { true } else { false }
  }

  package static func digest(of proof: Key) -> [UInt8] {
    proof.tag(for: Array("pinctl proof digest".utf8))
  }

  /// An attempt whose count has been handed to `save`. Only this can compare.
  package struct Attempt {
    fileprivate let counter: Counter
    fileprivate let uncounted: Counter
    /// How things stood before, if it was not counted and so will not be compared.
    fileprivate let refusal: BackendCount?

    package func compare(proof: Key, save: Save) throws -> Verdict {
      try conclude(save: save) { digest, share in
        Digest.areEqual(digest, Counter.digest(of: proof)) ? .right(share: share) : .wrong
      }
    }

    /// A chip counts whatever it compares. So if it gives no answer, taking this count back gives no guess away.
    package func compare(in chip: () throws -> Verdict, save: Save) throws -> Verdict {
      try conclude(save: save) { _, _ in
        do {
          return try chip()
        } catch {
          try save(uncounted)
          throw error
        }
      }
    }

    private func conclude(
      save: Save, by compare: (_ digest: [UInt8], _ share: Key) throws -> Verdict
    )
      throws -> Verdict
    {
      var counter = counter
      guard refusal == nil, case .open(let digest, let share) = counter.contents else {
        return .refused(
          refusal ?? BackendCount(failures: counter.record.failures, stage: .blocked, wait: 0))
      }
      let verdict = try compare(digest, share)
      switch verdict {
      case .right:
        counter.record = .clear
        try save(counter)
      case .refused: try counter.block(save: save)
      case .wrong where counter.record.failures == counter.policy.limit:
        counter.contents = .closed(.exhausted)
        // The saved count blocks already, and the caller's `block` tries again to erase the share.
        try? save(counter)
      case .wrong: break
      }
      return verdict
    }
  }

  /// Counting and comparing are two calls, so that the server can commit many counts between them.
  /// `known` is the caller's own count, which can only raise this one.
  package mutating func countAttempt(failures known: Int, at now: Instant, save: Save) throws
    -> Attempt
  {
    let before = try count(at: now, save: save)
    guard before.stage == .open, before.wait == 0 else {
      return Attempt(counter: self, uncounted: self, refusal: before)
    }
    let uncounted = self
    record = FailureRecord(failures: min(max(record.failures, known) + 1, policy.limit), since: now)
    try save(self)
    return Attempt(counter: self, uncounted: uncounted, refusal: nil)
  }

  /// Takes on a chip's count if that is the higher, and starts its wait.
  package mutating func raise(to failures: Int, at now: Instant, save: Save) throws {
    guard min(failures, policy.limit) > record.failures else { return }
    record = FailureRecord(failures: min(failures, policy.limit), since: now)
    try save(self)
  }

  /// The count, after saving a wait that had to be restarted because the clock went back.
  package mutating func count(at now: Instant, save: Save) throws -> BackendCount {
    let backendCount = backendCount(at: now)
    let restarted = record.restartedIfInFuture(at: now)
    if backendCount.stage == .open, restarted != record {
      record = restarted
      try save(self)
    }
    return backendCount
  }

  package func backendCount(at now: Instant) -> BackendCount {
    if case .closed(let stage) = contents {
      return BackendCount(failures: record.failures, stage: stage, wait: 0)
    }
    // The last attempt was counted, and its comparison never finished.
    guard record.failures < policy.limit else {
      return BackendCount(failures: record.failures, stage: .blocked, wait: 0)
    }
    return BackendCount(
      failures: record.failures, stage: .open, wait: record.wait(under: policy, at: now))
  }

  package mutating func block(save: Save) throws {
    contents = .closed(.blocked)
    try save(self)
  }
}

extension Counter {
  package init(stored: SecretBytes) throws {
    (policy, record, contents) = try Counter.format.decode(stored) { reader, _ in
      let (policy, record) = (try Policy(from: &reader), try FailureRecord(from: &reader))
      let stage: BackendCount.Stage = try reader.choice()
      guard stage == .open else { return (policy, record, Contents.closed(stage)) }
      let digest = try reader.fixed(Digest.size)
      return (policy, record, .open(proofDigest: digest, share: try reader.key()))
    }
  }

  package var stored: SecretBytes {
    Counter.format.encode { writer in
      policy.write(to: writer)
      record.write(to: writer)
      switch contents {
      case .closed(let stage): writer.choice(stage)
      case .open(let digest, let share):
        writer.choice(BackendCount.Stage.open)
        writer.fixed(digest)
        writer.key(share)
      }
    }
  }
}
