import Coding
import Sodium

/// What a transaction uses up. Of two that use the same thing, only one can be paid.
package struct Exclusion: Equatable {
  package static let none: Exclusion = Exclusion(usedOnce: [], sender: nil)
  /// Leaving some out can only make two transactions seem independent, and so count more.
  private static let markLimit: Int = 256

  /// A digest for each coin, or one for the chain and the nonce.
  package let marks: [UInt128]
  /// Nil if the file names none, and so may be anybody's.
  package let sender: String?

  package init(usedOnce: [[UInt8]], sender: String?) {
    let all = usedOnce.map { UInt128(leading: Digest.blake2b($0)) }
    (marks, self.sender) = (Array(all.sorted().prefix(Exclusion.markLimit)), sender)
  }

  package func excludes(_ other: Exclusion) -> Bool {
    (sender == nil || other.sender == nil || sender == other.sender)
      && !Set(marks).isDisjoint(with: other.marks)
  }

  init(from reader: inout Reader) throws {
    (marks, sender) = (try reader.list { try $0.mark() }, try reader.optional { try $0.text() })
  }

  func write(to writer: Writer) {
    writer.list(marks, writer.mark)
    writer.optional(sender, writer.text)
  }
}

extension UInt128 {
  /// From the first 16 bytes of a digest or a nonce, which are enough to tell it from all others.
  init(leading bytes: [UInt8]) { self = bytes.prefix(16).reduce(0) { $0 << 8 | UInt128($1) } }
}

extension Reader {
  mutating func mark() throws -> UInt128 { UInt128(leading: try fixed(16)) }
}

extension Writer {
  func mark(_ mark: UInt128) { withUnsafeBytes(of: mark.bigEndian) { fixed($0) } }
}
