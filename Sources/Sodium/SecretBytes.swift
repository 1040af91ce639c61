import CSodium
import Glibc

/// Picks the fastest code for this processor and seeds the guard pages' canaries.
package let sodiumIsReady: Bool = sodium_init() >= 0

/// Bytes in guarded memory that is kept out of swap where possible, and wiped when they end.
package final class SecretBytes {
  private(set) var pointer: UnsafeMutablePointer<UInt8>
  private var capacity: Int
  package private(set) var count: Int = 0

  package init(capacity: Int = 0) {
    // An allocation takes a page in any case; this fills one, beside libsodium's canary.
    self.capacity = Swift.max(capacity, 4080)
    pointer = SecretBytes.allocate(self.capacity)
  }

  /// Lets a producer write straight into guarded memory.
  package convenience init(count: Int, _ fill: (UnsafeMutablePointer<UInt8>) throws -> Void)
    rethrows
  {
    self.init(capacity: count)
    try fill(pointer)
    self.count = count
  }

  package convenience init(_ bytes: some Collection<UInt8>) {
    self.init(capacity: bytes.count)
    append(contentsOf: bytes)
  }

  deinit { sodium_free(pointer) }

  package static func random(count: Int) -> SecretBytes {
    SecretBytes(count: count) { randombytes_buf($0, count) }
  }

  package func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows
    -> Result
  {
    try body(UnsafeRawBufferPointer(start: pointer, count: count))
  }

  /// Offers room for `limit` more bytes; `fill` returns how many it wrote.
  @discardableResult
  package func append(upTo limit: Int, _ fill: (UnsafeMutableRawBufferPointer) throws -> Int)
    rethrows -> Int
  {
    if count + limit > capacity {
      capacity = Swift.max(count + limit, capacity * 2)
      let larger = SecretBytes.allocate(capacity)
      larger.update(from: pointer, count: count)
      sodium_free(pointer)
      pointer = larger
    }
    let added = try fill(UnsafeMutableRawBufferPointer(start: pointer + count, count: limit))
    count += added
    return added
  }

  package func append(_ byte: UInt8) { append(contentsOf: CollectionOfOne(byte)) }
  package func append(_ text: String) { append(contentsOf: text.utf8) }

  package func append(contentsOf bytes: some Collection<UInt8>) {
    append(upTo: bytes.count) { room in
      room.initializeMemory(as: UInt8.self, fromContentsOf: bytes).count
    }
  }

  package func truncate(to newCount: Int) {
    guard newCount < count else { return }
    sodium_memzero(pointer + newCount, count - newCount)
    count = newCount
  }

  private static func allocate(_ size: Int) -> UnsafeMutablePointer<UInt8> {
    // Rounding keeps the start aligned, since libsodium puts the end against a guard page.
    guard sodiumIsReady, let memory = sodium_malloc((size + 15) & ~15) else {
      let message = "Error: Out of memory.\n"
      write(2, message, message.utf8.count)
      _exit(71)
    }
    return memory.assumingMemoryBound(to: UInt8.self)
  }
}

extension SecretBytes: RandomAccessCollection {
  package var startIndex: Int { 0 }
  package var endIndex: Int { count }

  package subscript(index: Int) -> UInt8 {
    get {
      precondition(index >= 0 && index < count)
      return pointer[index]
    }
    set {
      precondition(index >= 0 && index < count)
      pointer[index] = newValue
    }
  }

  package func withContiguousStorageIfAvailable<Result>(
    _ body: (UnsafeBufferPointer<UInt8>) throws -> Result
  ) rethrows -> Result? {
    try body(UnsafeBufferPointer(start: pointer, count: count))
  }
}

extension SecretBytes: Equatable {
  /// Takes the same time wherever the difference lies.
  package static func == (left: SecretBytes, right: SecretBytes) -> Bool {
    left.count == right.count && sodium_memcmp(left.pointer, right.pointer, left.count) == 0
  }
}
