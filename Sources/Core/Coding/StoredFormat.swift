import Platform
import Sodium

/// The frame around everything that is stored: `pinctl`, a letter, a version, a body, a checksum.
///
/// The frame itself must never change. It is how an older program tells a newer file from a
/// damaged one.
package struct StoredFormat: Sendable {
  package static let headerSize: Int = 8

  private let magic: [UInt8]
  /// The version that is written. Every version from 1 up to it can be read.
  private let currentVersion: Int

  package init(letter: Unicode.Scalar, version: Int) {
    magic = Array("pinctl".utf8) + [UInt8(ascii: letter)]
    currentVersion = version
  }

  /// How a file of the current version starts.
  package var header: [UInt8] { magic + [UInt8(currentVersion)] }

  package func encode(_ body: (Writer) -> Void) -> SecretBytes {
    let writer = Writer()
    writer.fixed(header)
    body(writer)
    writer.fixed(Digest.blake2b(writer.bytes))
    return writer.bytes
  }

  /// Checks the frame, and has `body` read the rest as the file's own version lays it out.
  package func decode<Value>(
    _ file: Slice<SecretBytes>, _ body: (inout Reader, _ version: Int) throws -> Value
  ) throws -> Value {
    let version = try known(intactVersion(of: file))
    let bytes = file.dropLast(Digest.size).dropFirst(StoredFormat.headerSize)
    return try Reader.whole(bytes) { try body(&$0, version) }
  }

  package func decode<Value>(
    _ file: SecretBytes, _ body: (inout Reader, _ version: Int) throws -> Value
  ) throws -> Value {
    try decode(file[...], body)
  }

  /// Checks the frame of a regular file a piece at a time, and keeps only the first piece of its body.
  package func skim(_ file: Descriptor) throws -> (
    start: Reader, version: Int, bodySize: Int, checksum: [UInt8]
  ) {
    let end = (file.fileSize ?? 0) - Digest.size
    guard end >= StoredFormat.headerSize else { throw FormatError.malformed }
    let (digest, first) = (RunningDigest(), try file.read(count: min(end, Pieces.bufferSize)))
    digest.add(first)
    for done in stride(from: Pieces.bufferSize, to: end, by: Pieces.bufferSize) {
      digest.add(try file.read(count: min(end - done, Pieces.bufferSize)))
    }
    let checksum = digest.finish()
    guard try file.read(count: Digest.size).elementsEqual(checksum), first.starts(with: magic),
      first.count >= StoredFormat.headerSize
    else { throw FormatError.malformed }
    return (
      Reader(first.dropFirst(StoredFormat.headerSize)), try known(Int(first[magic.count])),
      end - StoredFormat.headerSize, checksum
    )
  }

  private func known(_ version: Int?) throws -> Int {
    guard let version, version >= 1 else { throw FormatError.malformed }
    guard version <= currentVersion else { throw FormatError.newer }
    return version
  }

  /// Whether these bytes begin as every stored file does, as far as they go.
  package static func startsAsStoredFile(_ bytes: SecretBytes) -> Bool {
    zip(bytes, "pinctl".utf8).allSatisfy { $0 == $1 }
  }

  /// The same, and with this format's letter.
  package func startsAsThisFormat(_ bytes: SecretBytes) -> Bool {
    zip(bytes, magic).allSatisfy { $0 == $1 }
  }

  package func isNewer(_ file: SecretBytes) -> Bool {
    intactVersion(of: file[...]) ?? 0 > currentVersion
  }

  /// Nil unless the magic and the checksum are right.
  private func intactVersion(of file: Slice<SecretBytes>) -> Int? {
    let isIntact =
      file.count >= StoredFormat.headerSize + Digest.size && file.starts(with: magic)
      && Digest.blake2b(file.dropLast(Digest.size)) == Array(file.suffix(Digest.size))
    return isIntact ? file.dropFirst(magic.count).first.map(Int.init) : nil
  }
}
