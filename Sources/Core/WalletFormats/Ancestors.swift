import Coding
import Sodium

/// The earlier versions that a `secrets` was made from, by the owner's own changes.
///
/// A backup of one of them has nothing that the owner did not remove or change on purpose, so it may
/// be replaced. The list lies in `secrets` itself, and no crash or full disk can part the two. It needs
/// no key, since `backup` has none.
package struct Ancestors: Equatable {
  private static let limit: Int = 2000
  /// A version goes by this much of its checksum. That guards against mistakes, and not forgery.
  private static let markSize: Int = 8

  /// Oldest first.
  private var marks: [[UInt8]] = []

  package init() {}

  package func includes(_ checksum: [UInt8]) -> Bool {
    marks.contains(Ancestors.mark(of: checksum))
  }

  /// When the list is full, the oldest version goes that is not known to be `backedUp`.
  package mutating func add(_ checksum: [UInt8], sparing backedUp: [[UInt8]]) {
    guard !includes(checksum) else { return }
    marks.append(Ancestors.mark(of: checksum))
    guard marks.count > Ancestors.limit else { return }
    let spared = Set(backedUp.map(Ancestors.mark))
    marks.remove(at: marks.firstIndex { !spared.contains($0) } ?? 0)
  }

  init(from reader: inout Reader) throws {
    marks = try (0..<reader.number(in: 0...Ancestors.limit)).map { _ in
      try reader.fixed(Ancestors.markSize)
    }
  }

  func write(to writer: Writer) {
    writer.number(marks.count)
    for mark in marks { writer.fixed(mark) }
  }

  private static func mark(of checksum: [UInt8]) -> [UInt8] { Array(checksum.prefix(markSize)) }
}
