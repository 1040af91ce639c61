import Glibc
import Synchronization

/// For a look at a drive that may hang. Nil if it takes longer, and it then runs on in its thread.
package func within<Value: Sendable>(milliseconds: Int, _ look: @escaping @Sendable () -> Value)
  -> Value?
{
  let result = Shared<Value>()
  let job = Unmanaged.passRetained(
    Job {
      let value = look()
      result.value.withLock { $0 = value }
    })
  var thread = pthread_t()
  let code = pthread_create(
    &thread, nil,
    { job in
      job.map { Unmanaged<Job>.fromOpaque($0).takeRetainedValue() }?.run()
      return nil
    }, job.toOpaque())
  guard code == 0 else {
    job.release()
    return nil
  }
  pthread_detach(thread)
  for _ in 0..<milliseconds {
    if let value = result.value.withLock({ $0 }) { return value }
    SystemClock.sleep(nanoseconds: Instant.second / 1000)
  }
  return nil
}

private final class Shared<Value: Sendable>: Sendable {
  let value: Mutex<Value?> = Mutex(nil)
}

private final class Job {
  let run: () -> Void

  init(_ run: @escaping () -> Void) { self.run = run }
}
