import CPlatform
import CSodium
import Synchronization

/// Picks the fastest code for this processor and seeds the guard pages' canaries.
let sodiumIsReady: Bool = sodium_init() >= 0

/// Bytes in guarded memory that is kept out of swap where possible, and wiped when they end.
package final class SecretBytes {
  /// An allocation takes a page in any case; this fills one, beside libsodium's canary.
  private static let pageCapacity: Int = 4080
  /// Addresses of wiped pages. Making and freeing one takes ten system calls, and a server's
  /// request or a large transaction needs many.
  private static let sparePages: Mutex<[UInt]> = Mutex([])

  private(set) var pointer: UnsafeMutablePointer<UInt8>
  private var capacity: Int
  /// How far anything was ever written, and so must be wiped.
  private var extent: Int = 0
  package private(set) var count: Int = 0

  package init(capacity: Int = 0) {
    self.capacity = Swift.max(capacity, SecretBytes.pageCapacity)
    pointer = SecretBytes.allocate(self.capacity)
  }

  /// Lets a producer write straight into guarded memory.
  package convenience init(count: Int, _ fill: (UnsafeMutablePointer<UInt8>) throws -> Void)
    rethrows
  {
    self.init(capacity: count)
    extent = count
    try fill(pointer)
    self.count = count
  }

  package convenience init(_ bytes: some Collection<UInt8>) {
    self.init(capacity: bytes.count)
    append(contentsOf: bytes)
  }

  deinit { release() }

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
      let size = Swift.max(count + limit, capacity * 2)
      let larger = SecretBytes.allocate(size)
      larger.update(from: pointer, count: count)
      release()
      (pointer, capacity) = (larger, size)
    }
    extent = Swift.max(extent, count + limit)
    let added = try fill(UnsafeMutableRawBufferPointer(start: pointer + count, count: limit))
    count += added
    return added
  }

  package func append(_ byte: UInt8) {
    append(upTo: 1) { room in
      room[0] = byte
      return 1
    }
  }

  package func append(_ text: String) { append(contentsOf: text.utf8) }

  package func append(contentsOf bytes: some Collection<UInt8>) {
    append(upTo: bytes.count) { room in
      room.copyBytes(from: bytes)
      return room.count
    }
  }

  /// Whether these bytes stand somewhere in it.
  package func holds(_ part: Slice<SecretBytes>) -> Bool {
    platform_holds(pointer, count, part.base.pointer + part.startIndex, part.count)
  }

  /// A copy that fills whole blocks, by ISO 7816-4.
  package func padded(toMultipleOf block: Int) -> SecretBytes {
    let copy = SecretBytes(capacity: count + block)
    copy.append(contentsOf: self)
    copy.append(upTo: block) { _ in
      var size = 0
      sodium_pad(&size, copy.pointer, count, block, count + block)
      return size - count
    }
    return copy
  }

  /// False if it does not end in such padding.
  package func dropPadding(ofMultiple block: Int) -> Bool {
    var size = 0
    guard sodium_unpad(&size, pointer, count, block) == 0 else { return false }
    truncate(to: size)
    return true
  }

  package func truncate(to newCount: Int) {
    guard newCount < count else { return }
    sodium_memzero(pointer + newCount, count - newCount)
    count = newCount
  }

  private func release() {
    guard capacity == SecretBytes.pageCapacity else { return sodium_free(pointer) }
    sodium_memzero(pointer, extent)
    let address = UInt(bitPattern: pointer)
    SecretBytes.sparePages.withLock { $0.append(address) }
  }

  private static func allocate(_ size: Int) -> UnsafeMutablePointer<UInt8> {
    if size == pageCapacity, let address = sparePages.withLock({ $0.popLast() }),
      let page = UnsafeMutablePointer<UInt8>(bitPattern: address)
    {
      return page
    }
    // Rounding keeps the start aligned, since libsodium puts the end against a guard page.
    guard sodiumIsReady, let memory = sodium_malloc((size + 15) & ~15) else {
      OutOfGuardedMemory.end()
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

extension Slice<SecretBytes> {
  package func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows
    -> Result
  {
    try body(UnsafeRawBufferPointer(start: base.pointer + startIndex, count: count))
  }
}
