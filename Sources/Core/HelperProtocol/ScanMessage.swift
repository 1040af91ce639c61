import Coding

/// The messages of `pinctl-fingerprint`. It reads a time-out in seconds, and sends these.
package enum ScanMessage: Equatable {
  /// The reader is waiting for a finger. Another message follows.
  case ready
  /// The same, on a reader that compares with one finger only. fprintd calls it `left-thumb` or so.
  case readyFor(finger: String)
  case match, miss
  case failed(reason: String)

  package init(from reader: inout Reader) throws {
    switch try reader.number(size: 1) {
    case 0: self = .failed(reason: try reader.text())
    case 1: self = .ready
    case 2: self = .match
    case 3: self = .miss
    case 4: self = .readyFor(finger: try reader.text())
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
    }
  }
}
