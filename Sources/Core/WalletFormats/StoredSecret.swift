import Coding
import Sodium

/// One name in a `SecretsFile`, with its value and those that it had before.
package struct StoredSecret {
  struct Value {
    /// All passwords shorter than this have one size in the file.
    static let paddingBlock: Int = 256

    let sealed: Slice<SecretBytes>
    /// Its own, which only the sealed list has. So a new secrets key need not touch, or even open, any value.
    let key: Slice<SecretBytes>
    /// Of `sealed`, as the sealed list of names has it. So no older value of that name can stand in.
    let digest: [UInt8]
    /// Not if it was sealed before version 3. Its size then tells its length, and it shares its key.
    let isPadded: Bool

    /// Nil if it was altered, or is another name's.
    func opened(as name: String) -> SecretBytes? {
      guard Digest.blake2b(sealed) == digest,
        let plain = Key(key)?.open(Array(sealed), context: Array(name.utf8)),
        !isPadded || plain.dropPadding(ofMultiple: Value.paddingBlock)
      else { return nil }
      return plain
    }
  }

  package struct Earlier {
    var value: Value
    /// When it was replaced or removed, in seconds since 1970.
    package let until: Int
    /// Tells which was replaced first, whatever the dates say.
    let turn: Int
  }

  package static let earlierLimit: Int = 5

  package let name: String
  /// Nil if it is removed.
  var current: Value?
  /// In the order in which `undo` reaches them.
  package internal(set) var earlier: [Earlier] = []

  package var isRemoved: Bool { current == nil }

  /// Tells its present value from any other, and nothing of it.
  package var mark: [UInt8] { current?.digest ?? [] }

  /// In the order in which they are stored.
  var values: [Value] { [current].compactMap { $0 } + earlier.map(\.value) }

  /// With nil, it is removed. Past the limit, the value goes that was replaced longest ago.
  mutating func replace(with value: Value?, at now: Int) {
    if let displaced = displace(by: value, at: now) { earlier.insert(displaced, at: 0) }
    guard earlier.count > StoredSecret.earlierLimit else { return }
    let oldest = earlier.map(\.turn).min()
    earlier.removeAll { $0.turn == oldest }
  }

  /// The present value goes to the end of the line, so that doing this again reaches each in turn.
  mutating func bringBack(_ index: Int, at now: Int) {
    let displaced = displace(by: earlier[index].value, at: now)
    earlier.remove(at: index)
    if let displaced { earlier.append(displaced) }
  }

  /// Nil from `change` leaves a value out.
  func mapValues(_ change: (Value) throws -> Value?) rethrows -> StoredSecret {
    let kept = try earlier.compactMap { old in
      try change(old.value).map { Earlier(value: $0, until: old.until, turn: old.turn) }
    }
    return StoredSecret(name: name, current: try current.flatMap(change), earlier: kept)
  }

  private mutating func displace(by value: Value?, at now: Int) -> Earlier? {
    defer { current = value }
    let turn = (earlier.map(\.turn).max() ?? 0) + 1
    return current.map { Earlier(value: $0, until: now, turn: turn) }
  }
}

extension StoredSecret {
  /// From its part of the sealed list, and the values that follow that list. `sharedKey` is that of all
  /// values before version 3.
  init(from list: inout Reader, values: inout Reader, version: Int, sharedKey: SecretBytes) throws {
    func value() throws -> Value {
      let sealed = try values.sized()
      // Version 1 has no digests, so its values are taken on trust.
      let digest = version >= 2 ? try list.fixed(Digest.size) : Digest.blake2b(sealed)
      return Value(
        sealed: sealed, key: version >= 3 ? try list.take(Key.size) : sharedKey[...],
        digest: digest,
        isPadded: try version >= 3 && list.flag())
    }
    name = try list.text()
    current = try version < 3 || list.flag() ? try value() : nil
    guard version >= 3 else { return }
    for _ in 0..<(try list.number(size: 1, in: 0...StoredSecret.earlierLimit)) {
      earlier.append(Earlier(value: try value(), until: try list.date(), turn: try list.number()))
    }
  }

  func write(to list: Writer) {
    func write(_ value: Value) {
      list.fixed(value.digest)
      list.fixed(value.key)
      list.flag(value.isPadded)
    }
    list.text(name)
    list.flag(current != nil)
    current.map(write)
    list.number(earlier.count, size: 1)
    for old in earlier {
      write(old.value)
      list.date(old.until)
      list.number(old.turn)
    }
  }
}
