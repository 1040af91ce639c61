import Sodium

/// Lays out fields one after another, in guarded memory since some are keys.
package struct Writer {
  package let bytes: SecretBytes = SecretBytes()

  package init(_ build: (Writer) -> Void = { _ in }) { build(self) }

  /// Big-endian, in `size` bytes.
  package func number(_ value: Int, size: Int = 4) {
    for place in (0..<size).reversed() {
      bytes.append(UInt8(truncatingIfNeeded: value >> (8 * place)))
    }
  }

  package func date(_ seconds: Int) { number(seconds, size: 8) }
  package func flag(_ value: Bool) { number(value ? 1 : 0, size: 1) }
  package func choice(_ value: some RawRepresentable<UInt8>) { bytes.append(value.rawValue) }
  package func fixed(_ field: some Collection<UInt8>) { bytes.append(contentsOf: field) }
  package func key(_ key: Key) { key.withBytes { fixed($0) } }
  package func text(_ text: String) { sized(text.utf8) }

  /// The bytes that `write` adds, as one of a file's `Pieces`.
  package func slice(_ write: (Writer) -> Void) -> Slice<SecretBytes> {
    let start = bytes.count
    write(self)
    return bytes[start...]
  }

  /// A flag, and the field if there is one.
  package func optional<Field>(_ field: Field?, _ write: (Field) -> Void) {
    flag(field != nil)
    field.map(write)
  }

  /// Four bytes of count, then each item.
  package func list<Item>(_ items: [Item], _ write: (Item) -> Void) {
    number(items.count)
    for item in items { write(item) }
  }

  /// Four bytes of length, then the field.
  package func sized(_ field: some Collection<UInt8>) {
    number(field.count)
    fixed(field)
  }
}
