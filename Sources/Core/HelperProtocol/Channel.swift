import Coding
import Platform
import Sodium

/// Messages over a pair of pipes: four bytes of length, then the body.
package struct Channel {
  package enum Failure: Error {
    case timedOut, closed
  }

  private static let sizeLimit: Int = 1 << 15

  /// A helper's end.
  package static var standard: Channel {
    Channel(input: .standardInput, output: .standardOutput, timeoutSeconds: HelperProcess.lifetime)
  }

  let input: Descriptor
  let output: Descriptor
  /// Seconds that one message may take to arrive.
  var timeoutSeconds: Int

  package func send(_ body: (Writer) -> Void) throws {
    try output.write(Writer { $0.sized(Writer(body).bytes) }.bytes)
  }

  package func receive<Message>(extraSeconds: Int = 0, _ read: (inout Reader) throws -> Message)
    throws -> Message
  {
    let deadline = SystemClock().uptime + (timeoutSeconds + extraSeconds) * Instant.second
    let size = try Reader.whole(try bytes(4, by: deadline)[...]) {
      try $0.number(in: 0...Channel.sizeLimit)
    }
    return try Reader.whole(try bytes(size, by: deadline)[...], read)
  }

  private func bytes(_ count: Int, by deadline: Int) throws -> SecretBytes {
    let bytes = SecretBytes()
    while bytes.count < count {
      let left = max(0, deadline - SystemClock().uptime) / 1_000_000
      guard input.isReadable(withinMilliseconds: left) else { throw Failure.timedOut }
      guard try bytes.append(upTo: count - bytes.count, input.read) > 0 else {
        throw Failure.closed
      }
    }
    return bytes
  }
}
