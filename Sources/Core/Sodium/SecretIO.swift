import Platform

package struct InputTooLong: Error {
  /// In bytes.
  package let limit: Int

  package init(limit: Int) { self.limit = limit }
}

extension Descriptor {
  package func write(_ secret: SecretBytes) throws { try secret.withBytes { try write($0) } }

  package func readToEnd(limit: Int) throws -> SecretBytes {
    try readToEnd(limit: limit, after: SecretBytes(), expecting: fileSize ?? 0)
  }

  /// `start` was read already, and counts towards `size`. Growing past that size takes a copy.
  package func readToEnd(limit: Int, after start: SecretBytes, expecting size: Int) throws
    -> SecretBytes
  {
    guard size <= limit else { throw InputTooLong(limit: limit) }
    let bytes = SecretBytes(capacity: size + 1)
    bytes.append(contentsOf: start)
    while try bytes.append(upTo: bytes.count <= size ? size + 1 - bytes.count : 4096, read) > 0 {
      guard bytes.count <= limit else { throw InputTooLong(limit: limit) }
    }
    return bytes
  }

  /// Fewer only at the end.
  package func read(count: Int) throws -> SecretBytes {
    let bytes = SecretBytes(capacity: count)
    while bytes.count < count, try bytes.append(upTo: count - bytes.count, read) > 0 {}
    return bytes
  }

  /// One line without its LF or CRLF, or nil at the end. Reads not a byte past it, since the rest
  /// belongs to the next reader.
  package func readLine(limit: Int) throws -> SecretBytes? {
    let line = SecretBytes()
    while line.last != UInt8(ascii: "\n"), try line.append(upTo: 1, read) > 0 {
      guard line.count <= limit + 2 else { throw InputTooLong(limit: limit) }
    }
    if line.isEmpty { return nil }
    for end in "\n\r".utf8 where line.last == end { line.truncate(to: line.count - 1) }
    guard line.count <= limit else { throw InputTooLong(limit: limit) }
    return line
  }
}

extension SecretBytes {
  /// Drops one final LF or CRLF.
  package func dropLineEnd() {
    guard last == UInt8(ascii: "\n") else { return }
    truncate(to: count - (dropLast().last == UInt8(ascii: "\r") ? 2 : 1))
  }
}

extension LockedFolder {
  package func replace(_ name: String, with secret: SecretBytes) throws {
    try secret.withBytes { try replace(name, with: $0) }
  }
}
