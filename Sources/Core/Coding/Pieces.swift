import Platform
import Sodium

/// A stored file whose body stays where it lies in memory, since it may be too large to hold twice.
package struct Pieces {
  static let bufferSize: Int = 256 << 10

  /// All but the checksum.
  private let pieces: [Slice<SecretBytes>]

  package init(_ format: StoredFormat, body: [Slice<SecretBytes>]) {
    pieces = [SecretBytes(format.header)[...]] + body
  }

  package var size: Int { pieces.reduce(Digest.size) { $0 + $1.count } }

  package var joined: SecretBytes {
    let whole = SecretBytes(capacity: size)
    for piece in pieces { whole.append(contentsOf: piece) }
    whole.append(contentsOf: Digest.blake2b(whole))
    return whole
  }

  package func write(to file: Descriptor) throws {
    let buffer = SecretBytes(capacity: min(size, Pieces.bufferSize + Digest.size))
    let digest = RunningDigest()
    for var rest in pieces {
      while !rest.isEmpty {
        let part = rest.prefix(Pieces.bufferSize - buffer.count)
        buffer.append(contentsOf: part)
        rest = rest.dropFirst(part.count)
        guard buffer.count == Pieces.bufferSize else { continue }
        digest.add(buffer)
        try file.write(buffer)
        buffer.truncate(to: 0)
      }
    }
    digest.add(buffer)
    buffer.append(contentsOf: digest.finish())
    try file.write(buffer)
  }
}

extension LockedFolder {
  package func replace(_ name: String, with pieces: Pieces) throws {
    try renameIntoPlace(name, filledBy: pieces.write).synchronize()
  }
}
