import Coding
import Glibc
import Platform
import Sodium

/// Messages over a pair of pipes, or a socket: four bytes of length, then the body.
package struct Channel: Sendable {
  package enum Failure: Error {
    case timedOut, closed
  }

  package static let sizeLimit: Int = 1 << 15

  /// A helper's end. Libraries print to standard output, so its first use moves the replies to a
  /// descriptor of their own, and leaves standard output going where standard error does.
  package static let standard: Channel = {
    // Descriptor 3 may be the wallet's lock.
    let replies = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 4)
    guard replies >= 0, dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 else { exit(1) }
    return Channel(
      input: .standardInput, output: Descriptor(owning: replies, "the replies"),
      timeoutSeconds: HelperProcess.lifetime)
  }()

  package let input: Descriptor
  let output: Descriptor
  /// Seconds that one message may take to arrive.
  var timeoutSeconds: Int

  package init(input: Descriptor, output: Descriptor, timeoutSeconds: Int) {
    (self.input, self.output, self.timeoutSeconds) = (input, output, timeoutSeconds)
  }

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
