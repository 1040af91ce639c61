import Glibc

/// The signals with which a user, a shell or a service manager ends or suspends a program.
package enum Interrupts {
  private static let signals: [Int32] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP]

  /// One that arrives during `body` takes effect when that has ended.
  package static func deferred<Result>(during body: () throws -> Result) rethrows -> Result {
    var (held, before) = (sigset_t(), sigset_t())
    for number in signals { sigaddset(&held, number) }
    pthread_sigmask(SIG_BLOCK, &held, &before)
    defer { pthread_sigmask(SIG_SETMASK, &before, nil) }
    return try body()
  }

  /// For the rest of the process's life. Unlike deferring, it covers the threads of libraries too.
  package static func ignore() {
    for number in signals { signal(number, SIG_IGN) }
  }
}
