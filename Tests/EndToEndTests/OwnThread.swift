import Foundation
import Testing

/// The runner has one thread for each core. A test that must see a real time-out of the shipped
/// programs gets a thread of its own, so that the other tests go on while it waits.
struct OwnThread: TestTrait, SuiteTrait, TestScoping {
  private final class Executor: TaskExecutor {
    func enqueue(_ job: consuming ExecutorJob) {
      let job = UnownedJob(job)
      Thread.detachNewThread { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
    }
  }

  let isRecursive = true

  func provideScope(
    for test: Test, testCase: Test.Case?, performing body: @Sendable () async throws -> Void
  ) async throws {
    try await withTaskExecutorPreference(Executor(), operation: body)
  }
}

extension Trait where Self == OwnThread {
  static var waitsInRealTime: OwnThread { OwnThread() }
}
