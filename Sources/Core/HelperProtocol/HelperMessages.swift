import Backend
import Coding
import Lockout
import Sodium

/// What pinctl asks of a helper. docs/formats.md has the layout.
package struct HelperRequest {
  static let version: Int = 2

  enum Operation {
    case enrol(proof: Key, policy: Policy)
    case attempt(proof: Key, failures: Int)
    case count, block, retire, retireSiblings

    var isAttempt: Bool {
      if case .attempt = self { true } else { false }
    }
  }

  package let settings: BackendSettings
  /// The invite or the TPM's owner password; empty if there is none.
  package let credential: SecretBytes
  /// For `enrol` the predecessor's, or empty.
  let handle: SecretBytes
  let operation: Operation

  func write(to writer: Writer) {
    writer.number(HelperRequest.version, size: 1)
    settings.write(to: writer)
    writer.sized(credential)
    writer.sized(handle)
    switch operation {
    case .enrol(let proof, let policy):
      writer.number(1, size: 1)
      writer.key(proof)
      policy.write(to: writer)
    case .attempt(let proof, let failures):
      writer.number(2, size: 1)
      writer.key(proof)
      writer.number(failures)
    case .count: writer.number(3, size: 1)
    case .block: writer.number(4, size: 1)
    case .retire: writer.number(5, size: 1)
    case .retireSiblings: writer.number(6, size: 1)
    }
  }
}

extension HelperRequest {
  package init(from reader: inout Reader) throws {
    guard try reader.number(size: 1) == HelperRequest.version else { throw FormatError.newer }
    settings = try BackendSettings(from: &reader)
    credential = SecretBytes(try reader.sized())
    handle = SecretBytes(try reader.sized())
    switch try reader.number(size: 1) {
    case 1: operation = .enrol(proof: try reader.key(), policy: try Policy(from: &reader))
    case 2: operation = .attempt(proof: try reader.key(), failures: try reader.number())
    case 3: operation = .count
    case 4: operation = .block
    case 5: operation = .retire
    case 6: operation = .retireSiblings
    default: throw FormatError.malformed
    }
  }
}

/// Why a helper needs more time than its time-out allows.
package enum HelperWait: UInt8 {
  /// It is alive, and others are ahead of it.
  case turn
  /// The backend is showing a prompt of its own.
  case user

  package static let secondsForUser: Int = 60
}

package enum HelperReply {
  case failed(BackendError)
  /// Another reply follows, once pinctl has sent an empty message to say "saved".
  case remember(handle: SecretBytes)
  case enrolled(handle: SecretBytes, share: Key)
  case right(share: Key)
  case wrong
  case backendCount(BackendCount)
  case done
  /// pinctl answers with a flag for whether it will wait, and another reply follows.
  case waiting(HelperWait)

  package init(from reader: inout Reader) throws {
    switch try reader.number(size: 1) {
    case 0:
      self = .failed(BackendError(try reader.choice(), try reader.text(), hint: try reader.text()))
    case 1: self = .remember(handle: SecretBytes(try reader.sized()))
    case 2: self = .enrolled(handle: SecretBytes(try reader.sized()), share: try reader.key())
    case 3: self = .right(share: try reader.key())
    case 4: self = .wrong
    case 5:
      self = .backendCount(
        BackendCount(
          failures: try reader.number(), stage: try reader.choice(),
          wait: try reader.number(size: 8)))
    case 6: self = .done
    case 7: self = .waiting(try reader.choice())
    default: throw FormatError.malformed
    }
  }

  package init(_ verdict: Verdict) {
    switch verdict {
    case .right(let share): self = .right(share: share)
    case .wrong: self = .wrong
    case .refused(let backendCount): self = .backendCount(backendCount)
    }
  }

  /// Nil unless it answers an attempt.
  package var verdict: Verdict? {
    switch self {
    case .right(let share): .right(share: share)
    case .wrong: .wrong
    case .backendCount(let backendCount): .refused(backendCount)
    default: nil
    }
  }

  package func write(to writer: Writer) {
    switch self {
    case .failed(let error):
      writer.number(0, size: 1)
      writer.choice(error.kind)
      writer.text(error.message)
      writer.text(error.hint)
    case .remember(let handle):
      writer.number(1, size: 1)
      writer.sized(handle)
    case .enrolled(let handle, let share):
      writer.number(2, size: 1)
      writer.sized(handle)
      writer.key(share)
    case .right(let share):
      writer.number(3, size: 1)
      writer.key(share)
    case .wrong: writer.number(4, size: 1)
    case .backendCount(let backendCount):
      writer.number(5, size: 1)
      writer.number(backendCount.failures)
      writer.choice(backendCount.stage)
      writer.number(backendCount.wait, size: 8)
    case .done: writer.number(6, size: 1)
    case .waiting(let reason):
      writer.number(7, size: 1)
      writer.choice(reason)
    }
  }
}
