import Coding

/// What `pinctl-fingerprint` reads. Any further byte, or the end of its input, ends the scan.
package struct ScanRequest {
  package let seconds: Int
  /// Whose finger, when the system service asks. Otherwise it is the caller's own.
  package let user: UInt32?

  package init(seconds: Int, user: UInt32? = nil) { (self.seconds, self.user) = (seconds, user) }

  package init(from reader: inout Reader) throws {
    seconds = try reader.number(in: 1...300)
    user = try reader.optional { UInt32(try $0.number()) }
  }

  package func write(to writer: Writer) {
    writer.number(seconds)
    writer.optional(user) { writer.number(Int($0)) }
  }
}

/// What it sends.
package enum ScanMessage: Equatable {
  /// The user's enrolled fingers, in order. It comes first, and only if the request names a user.
  case fingers([String])
  /// The reader is waiting for a finger. Another message follows.
  case ready
  /// The same, on a reader that compares with one finger only. fprintd calls it `left-thumb` or so.
  case readyFor(finger: String)
  case match, miss
  case failed(reason: String)

  package var isLast: Bool {
    switch self {
    case .fingers, .ready, .readyFor: false
    case .match, .miss, .failed: true
    }
  }

  package init(from reader: inout Reader) throws {
    switch try reader.number(size: 1) {
    case 0: self = .failed(reason: try reader.text())
    case 1: self = .ready
    case 2: self = .match
    case 3: self = .miss
    case 4: self = .readyFor(finger: try reader.text())
    case 5: self = .fingers(try reader.list { try $0.text() })
    default: throw FormatError.malformed
    }
  }

  package func write(to writer: Writer) {
    switch self {
    case .failed(let reason):
      writer.number(0, size: 1)
      writer.text(reason)
    case .ready: writer.number(1, size: 1)
    case .match: writer.number(2, size: 1)
    case .miss: writer.number(3, size: 1)
    case .readyFor(let finger):
      writer.number(4, size: 1)
      writer.text(finger)
    case .fingers(let names):
      writer.number(5, size: 1)
      writer.list(names, writer.text)
    }
  }
}
