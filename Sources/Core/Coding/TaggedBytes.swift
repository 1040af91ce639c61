import Sodium

/// Fields as they were stored, and the tag that follows them.
///
/// A tag is checked against these bytes, and never against a new encoding of what they decode to. So
/// a format can gain a field without voiding the tags that were made before it.
package struct TaggedBytes {
  private let fields: [UInt8]
  private let tag: [UInt8]

  package init(_ writer: Writer, under key: Key) {
    fields = Array(writer.bytes)
    tag = key.tag(for: fields)
  }

  /// `start` is a copy of the reader from before it read the fields.
  package init(readSince start: Reader, tagFrom reader: inout Reader) throws {
    fields = reader.bytes(since: start)
    tag = try reader.fixed(Digest.size)
  }

  package func write(to writer: Writer) { writer.fixed(fields + tag) }

  package func isAuthentic(under key: Key) -> Bool { Digest.areEqual(tag, key.tag(for: fields)) }
}
