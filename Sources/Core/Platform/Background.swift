import CPlatform
import Glibc
import Synchronization

/// Work on a thread of its own, which no signal reaches. Its result ends with this value, or with the
/// thread if that is later.
package final class Background<Result> {
  private let job: Job
  private var thread: pthread_t?
  private let result: Box

  private final class Box {
    var value: Result?
  }

  /// Whether such work leaves this thread a core.
  package static var hasOwnCore: Bool { platform_core_count() > 1 }

  /// Nil if there is no thread to be had.
  package init?(_ work: @escaping () -> Result) {
    let result = Box()
    (self.result, job) = (result, Job { result.value = work() })
    thread = job.start()
    if thread == nil { return nil }
  }

  deinit {
    if let thread { pthread_detach(thread) }
  }

  package var isDone: Bool { job.isDone.load(ordering: .acquiring) }

  /// Waits for it.
  package var value: Result? {
    if let thread = thread.take() { pthread_join(thread, nil) }
    return result.value
  }
}

private final class Job {
  let isDone: Atomic<Bool> = Atomic(false)
  private let run: () -> Void

  init(_ run: @escaping () -> Void) { self.run = run }

  func start() -> pthread_t? {
    var (thread, all, before) = (pthread_t(), sigset_t(), sigset_t())
    sigfillset(&all)
    pthread_sigmask(SIG_BLOCK, &all, &before)
    defer { pthread_sigmask(SIG_SETMASK, &before, nil) }
    let reference = Unmanaged.passRetained(self)
    let status = pthread_create(
      &thread, nil,
      { pointer in
        guard let job = pointer.map({ Unmanaged<Job>.fromOpaque($0).takeRetainedValue() }) else {
          return nil
        }
        job.run()
        job.isDone.store(true, ordering: .releasing)
        return nil
      }, reference.toOpaque())
    if status != 0 { reference.release() }
    return status == 0 ? thread : nil
  }
}
