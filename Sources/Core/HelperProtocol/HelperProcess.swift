import Backend
import Glibc
import Platform

/// A running helper program.
package struct HelperProcess {
  /// Seconds after which a backend helper ends itself, should pinctl be gone.
  static let lifetime: Int = 90
  /// The same during an attempt, which must not end between counting and clearing.
  static let lifetimeDuringAttempt: Int = 600

  package var channel: Channel
  private let child: Child

  /// `inherited` become its descriptors from 3 on. A helper that shares the wallet's lock in this way
  /// keeps the wallet locked until it is done, even if pinctl is killed.
  package init(path: String, inherited: [Descriptor] = [], timeoutSeconds: Int) throws {
    let (requests, replies) = (try Descriptor.pipe(), try Descriptor.pipe())
    // Libraries log to standard error, libtss2 even for a wrong PIN.
    let silence = try Descriptor(open: "/dev/null", flags: O_WRONLY)
    child = try Child(
      path, environment: DebugSwitches.environmentWithoutThem,
      descriptors: [requests.reader, replies.writer, silence] + inherited)
    channel = Channel(
      input: replies.reader, output: requests.writer, timeoutSeconds: timeoutSeconds)
  }

  /// Call after the reply to a count. A helper that has waited out its lifetime has closed its output.
  func takesAnotherRequest() -> Bool { !channel.input.isReadable(withinMilliseconds: 0) }

  /// Otherwise it is killed when this value ends.
  func leaveRunning() { child.leaveRunning() }

  /// Looks beside pinctl and in its `libexec`. Never on `PATH`, since a helper sees the proof.
  package static func find(_ name: String, beside program: String? = nil) throws
    -> String
  {
    let home = Folder(containing: try program ?? Process.executablePath())
    let places = [home, home.parent.subfolder("libexec/pinctl")].map { $0.path(of: name) }
    guard let path = places.first(where: Path.isExecutable) else {
      throw BackendError(
        .unavailable, "The helper \(name) is not installed.",
        hint: "Install the \(name) package, or run Scripts/install.sh in a clone.")
    }
    return path
  }
}
