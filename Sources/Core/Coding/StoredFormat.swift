import Platform
import Sodium

/// The frame around everything that is stored: `pinctl`, a letter, a version, a body, a checksum.
///
/// The frame itself must never change. It is how an older program tells a newer file from a
/// damaged one.
package struct StoredFormat: Sendable {
  package static let headerSize: Int = 8

  private let magic: [UInt8]
  private let version: UInt8

  package init(letter: Unicode.Scalar, version: UInt8) {
    magic = Array("pinctl".utf8) + [UInt8(ascii: letter)]
    self.version = version
  }

  package func encode(_ body: (Writer) -> Void) -> SecretBytes {
    let writer = Writer()
    writer.fixed(magic + [version])
    body(writer)
    writer.fixed(Digest.blake2b(writer.bytes))
    return writer.bytes
  }

  package func decode<Value>(_ file: SecretBytes, _ body: (inout Reader) throws -> Value) throws
    -> Value
  {
    guard let found = intactVersion(of: file), found >= version else { throw FormatError.malformed }
    guard found == version else { throw FormatError.newer }
    return try Reader.whole(file.dropLast(Digest.size).dropFirst(StoredFormat.headerSize), body)
  }

  package func isNewer(_ file: SecretBytes) -> Bool { intactVersion(of: file) ?? 0 > version }

  private func intactVersion(of file: SecretBytes) -> UInt8? {
    let end = file.count - Digest.size
    let isIntact =
      end >= StoredFormat.headerSize
      && file.withBytes { bytes in
        Array(bytes[..<magic.count]) == magic
          && Digest.blake2b(UnsafeRawBufferPointer(rebasing: bytes[..<end])) == Array(bytes[end...])
      }
    return isIntact ? file[magic.count] : nil
  }
}

extension Folder {
  /// A stored file's bytes, or nil if it is missing. Whatever is no regular file, or is far too
  /// large, reads as empty, and so as malformed.
  package func read(_ name: String, limit: Int = 1 << 16) throws -> SecretBytes? {
    guard let file = try open(name) else { return nil }
    guard let size = file.fileSize, size <= limit else { return SecretBytes() }
    return try file.readToEnd(limit: limit)
  }
}
