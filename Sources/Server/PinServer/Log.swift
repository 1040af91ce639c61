import Dispatch
import PlainText
import Platform
import Synchronization

/// Lines on standard error, written by a thread of their own. A reader that stalls costs lines, and
/// never holds up a request or a stop.
package final class Log: Sendable {
  private static let backlogLimit: Int = 10_000

  private struct Backlog {
    var lines: [String] = []
    var dropped: Int = 0
  }

  private let backlog: Mutex<Backlog> = Mutex(Backlog())
  private let writer: DispatchQueue = DispatchQueue(label: "log")

  package init() {}

  package static func line(_ event: String) -> String {
    Timestamp.iso8601(SystemClock().date) + " " + event + "\n"
  }

  package func write(_ event: String) {
    let line = Log.line(event)
    let isFirst = backlog.withLock { backlog in
      if backlog.lines.count < Log.backlogLimit {
        backlog.lines.append(line)
      } else {
        backlog.dropped += 1
      }
      return backlog.lines.count == 1
    }
    if isFirst { writer.async { self.writeBacklog() } }
  }

  /// Gives the last lines a second to get out.
  package func finish() {
    let done = DispatchSemaphore(value: 0)
    writer.async { done.signal() }
    _ = done.wait(timeout: .now() + 1)
  }

  private func writeBacklog() {
    let taken = backlog.withLock { backlog in
      defer { backlog = Backlog() }
      return backlog
    }
    let loss = taken.dropped > 0 ? Log.line("event=dropped count=\(taken.dropped)") : ""
    // There is nowhere to report that the log failed.
    try? Descriptor.standardError.write(taken.lines.joined() + loss)
  }
}
