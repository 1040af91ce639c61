import Glibc
import Synchronization

/// Guarded memory can run out at any line, where no error can be thrown. The process then ends here.
package enum OutOfGuardedMemory {
  private static let hasChangedSomething: Atomic<Bool> = Atomic(false)

  /// From now on, its last words must not sound as if the command had done nothing.
  package static func noteChangeInForce() { hasChangedSomething.store(true, ordering: .relaxed) }

  static func end() -> Never {
    let isInForce = hasChangedSomething.load(ordering: .relaxed)
    let words: StaticString =
      isInForce
      ? """
      Error: Out of memory. The change is in force all the same, with any new PIN and phrase.
      Hint: Run 'pinctl secret list' with the new PIN. Only if a restore's secrets are missing, restore again.

      """ : "Error: Out of memory.\n"
    write(2, words.utf8Start, words.utf8CodeUnitCount)
    _exit(isInForce ? 74 : 71)
  }
}
