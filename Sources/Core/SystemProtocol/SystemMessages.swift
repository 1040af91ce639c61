import Backend
import Coding
import HelperProtocol
import Lockout
import Sodium

/// What pinctl asks of the system service, one to a connection. docs/formats.md has the layout.
package enum SystemRequest {
  private static let version: Int = 1

  case health
  /// pinctl chooses the token, so that it can retire an enrolment whose reply it never saw.
  case enrol(token: Key, proof: Key, policy: Policy, predecessor: Key?, needsChip: Bool)
  case attempt(token: Key, proof: Key, failures: Int)
  case count(token: Key)
  case block(token: Key)
  case retire(token: Key)
  /// The caller's enrolments that have none of these tokens.
  case listLeftovers(besides: [Key])
  case retireLeftover(id: String)
  /// Makes a new finger share, in place of any earlier one. With no `fingers`, any list of them will do.
  case holdFingerShare(token: Key, fingers: [String])
  case dropFingerShare(token: Key)
  case hasFingerShare(token: Key)
  /// It is first answered as `hasFingerShare` is. After a yes, the replies of the scan follow.
  case scan(token: Key)

  package func write(to writer: Writer) {
    func start(_ operation: Int, _ keys: Key...) {
      writer.number(SystemRequest.version, size: 1)
      writer.number(operation, size: 1)
      for key in keys { writer.key(key) }
    }
    switch self {
    case .health: start(0)
    case .enrol(let token, let proof, let policy, let predecessor, let needsChip):
      start(1, token, proof)
      policy.write(to: writer)
      writer.optional(predecessor, writer.key)
      writer.flag(needsChip)
    case .attempt(let token, let proof, let failures):
      start(2, token, proof)
      writer.number(failures)
    case .count(let token): start(3, token)
    case .block(let token): start(4, token)
    case .retire(let token): start(5, token)
    case .listLeftovers(let tokens):
      start(6)
      writer.list(tokens, writer.key)
    case .retireLeftover(let id):
      start(7)
      writer.text(id)
    case .holdFingerShare(let token, let fingers):
      start(8, token)
      writer.list(fingers, writer.text)
    case .dropFingerShare(let token): start(9, token)
    case .hasFingerShare(let token): start(10, token)
    case .scan(let token): start(11, token)
    }
  }

  package init(from reader: inout Reader) throws {
    guard try reader.number(size: 1) == SystemRequest.version else { throw FormatError.newer }
    switch try reader.number(size: 1) {
    case 0: self = .health
    case 1:
      self = .enrol(
        token: try reader.key(), proof: try reader.key(), policy: try Policy(from: &reader),
        predecessor: try reader.optional { try $0.key() }, needsChip: try reader.flag())
    case 2:
      self = .attempt(
        token: try reader.key(), proof: try reader.key(),
        failures: try reader.number(in: 0...Policy.countRange.upperBound))
    case 3: self = .count(token: try reader.key())
    case 4: self = .block(token: try reader.key())
    case 5: self = .retire(token: try reader.key())
    case 6: self = .listLeftovers(besides: try reader.list { try $0.key() })
    case 7: self = .retireLeftover(id: try reader.text())
    case 8:
      self = .holdFingerShare(token: try reader.key(), fingers: try reader.list { try $0.text() })
    case 9: self = .dropFingerShare(token: try reader.key())
    case 10: self = .hasFingerShare(token: try reader.key())
    case 11: self = .scan(token: try reader.key())
    default: throw FormatError.malformed
    }
  }
}

/// An enrolment as its owner may see it. Dates are seconds since 1970.
package struct Leftover: Equatable {
  package let id: String
  package let created: Int
  package let lastAttempt: Int

  package init(id: String, created: Int, lastAttempt: Int) {
    (self.id, self.created, self.lastAttempt) = (id, created, lastAttempt)
  }
}

package enum SystemReply {
  /// Whatever a helper could say too.
  case common(HelperReply)
  case enrolled(share: Key, isInChip: Bool)
  case leftovers([Leftover])
  /// The caller has too much under way. Nothing was done, so it may ask again.
  case busy
  case fingerShare(Key, fingers: [String])
  case hasFingerShare(Bool)
  /// A match comes as `fingerShare` instead.
  case scan(ScanMessage)
  /// The share is gone, since the enrolled fingers are not those that it was made for.
  case fingersChanged

  package func write(to writer: Writer) {
    switch self {
    case .common(let reply):
      writer.number(0, size: 1)
      reply.write(to: writer)
    case .enrolled(let share, let isInChip):
      writer.number(1, size: 1)
      writer.key(share)
      writer.flag(isInChip)
    case .leftovers(let all):
      writer.number(2, size: 1)
      writer.list(all) {
        writer.text($0.id)
        writer.date($0.created)
        writer.date($0.lastAttempt)
      }
    case .busy: writer.number(3, size: 1)
    case .fingerShare(let share, let fingers):
      writer.number(4, size: 1)
      writer.key(share)
      writer.list(fingers, writer.text)
    case .hasFingerShare(let has):
      writer.number(5, size: 1)
      writer.flag(has)
    case .scan(let message):
      writer.number(6, size: 1)
      message.write(to: writer)
    case .fingersChanged: writer.number(7, size: 1)
    }
  }

  package init(from reader: inout Reader) throws {
    switch try reader.number(size: 1) {
    case 0: self = .common(try HelperReply(from: &reader))
    case 1: self = .enrolled(share: try reader.key(), isInChip: try reader.flag())
    case 2:
      self = .leftovers(
        try reader.list {
          Leftover(id: try $0.text(), created: try $0.date(), lastAttempt: try $0.date())
        })
    case 3: self = .busy
    case 4: self = .fingerShare(try reader.key(), fingers: try reader.list { try $0.text() })
    case 5: self = .hasFingerShare(try reader.flag())
    case 6: self = .scan(try ScanMessage(from: &reader))
    case 7: self = .fingersChanged
    default: throw FormatError.malformed
    }
  }
}
