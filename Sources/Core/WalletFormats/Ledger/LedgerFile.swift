import Coding
import Platform
import Sodium

/// The data folder's `payments`: numbered records, one after another, to which more are only ever added.
///
/// Each has a frame of its own, so that damage costs no other record, and shows without any key.
package struct LedgerFile {
  package struct Record {
    /// With its frame.
    package let bytes: Slice<SecretBytes>
    package let number: Int
    fileprivate let sealed: Slice<SecretBytes>

    /// From its nonce, which a rotation keeps.
    package var id: UInt128 { UInt128(leading: sealed.withBytes { Array($0.prefix(16)) }) }
    package var checksum: UInt128 {
      UInt128(leading: bytes.withBytes { Array($0.suffix(Digest.size)) })
    }
  }

  package static let format: StoredFormat = StoredFormat(letter: "M", version: 1)
  /// From this size on, nothing more is signed.
  package static let fullSize: Int = 120 << 20
  /// With room for the largest payment.
  package static let sizeLimit: Int = 128 << 20
  /// A record's size stands before and after its number and its seal, so that the last can be found from the end.
  private static let frameSize: Int = StoredFormat.headerSize + 4 + 8 + 4 + Digest.size

  package private(set) var records: [Record] = []
  /// What is no record.
  package private(set) var debris: [Slice<SecretBytes>] = []
  /// The last of those, if it is the start of a record and ends the file, as after a crash.
  package private(set) var unfinished: Slice<SecretBytes>?

  /// It throws only for a record of a newer version.
  package init(stored: Slice<SecretBytes>) throws {
    var (rest, debrisStart): (Slice<SecretBytes>, Int?) = (stored, nil)
    while !rest.isEmpty {
      guard let record = try Record(atStartOf: rest) else {
        debrisStart = debrisStart ?? rest.startIndex
        rest = rest.dropFirst().drop { $0 != UInt8(ascii: "p") }
        continue
      }
      if let start = debrisStart.take() { debris.append(stored[start..<rest.startIndex]) }
      records.append(record)
      rest = rest.dropFirst(record.bytes.count)
    }
    guard let tail = debrisStart.map({ stored[$0...] }) else { return }
    debris.append(tail)
    let startsRight = zip(tail, LedgerFile.format.header).allSatisfy { $0 == $1 }
    if startsRight, LedgerFile.statedSize(of: tail) ?? .max > tail.count { unfinished = tail }
  }

  /// It reads no more than that. Nil if the file does not end in a whole record.
  package static func lastRecord(in file: Descriptor) throws -> Record? {
    guard let end = file.fileSize, end >= frameSize else { return nil }
    var reader = Reader(SecretBytes(try file.bytes(at: end - Digest.size - 4, count: 4))[...])
    guard case let size = try reader.number(), size <= min(end, sizeLimit) else { return nil }
    let record = try Record(
      atStartOf: SecretBytes(try file.bytes(at: end - size, count: size))[...])
    return record?.bytes.count == size ? record : nil
  }

  package var highestNumber: Int { records.map(\.number).max() ?? 0 }

  /// Its own records and those of the other that it lacks, in the order of their numbers.
  package func merged(with other: LedgerFile) -> [Slice<SecretBytes>] {
    let own = Set(records.map(\.checksum))
    return (records + other.records.filter { !own.contains($0.checksum) }).sorted {
      $0.number < $1.number
    }
    .map(\.bytes)
  }

  /// What does not open stays as it is, since it may be of use to whoever has its key.
  package func resealed(under newKey: Key, insteadOf oldKey: Key) -> SecretBytes {
    let (old, new) = (LedgerFile.key(from: oldKey), LedgerFile.key(from: newKey))
    let file = SecretBytes(capacity: (records.map(\.bytes) + debris).reduce(0) { $0 + $1.count })
    for record in records {
      // The nonce can stay, since the key is another.
      let renewed = record.plain(old).map {
        Record(
          sealing: $0, number: record.number, key: new,
          nonce: Array(record.sealed.prefix(Key.nonceSize)))
      }
      (renewed ?? record).bytes.withBytes { file.append(contentsOf: $0) }
    }
    for part in debris { file.append(contentsOf: part) }
    return file
  }

  static func key(from walletKey: Key) -> Key { walletKey.derive("pinctl payments") }

  private static func statedSize(of bytes: Slice<SecretBytes>) -> Int? {
    var reader = Reader(bytes.dropFirst(StoredFormat.headerSize))
    return try? reader.number()
  }
}

extension LedgerFile.Record {
  package init(_ entry: LedgerEntry, number: Int, walletKey: Key) {
    self.init(
      sealing: Writer(entry.write).bytes, number: number, key: LedgerFile.key(from: walletKey),
      nonce: Random.bytes(Key.nonceSize))
  }

  /// Nil if it was altered, or is under another key.
  func entry(_ key: Key) -> LedgerEntry? {
    plain(key).flatMap { try? Reader.whole($0[...], LedgerEntry.init) }
  }

  fileprivate init(sealing plain: SecretBytes, number: Int, key: Key, nonce: [UInt8]) {
    let box = key.seal(plain, context: LedgerFile.Record.context(number), nonce: nonce)
    let stored = LedgerFile.format.encode { writer in
      writer.number(LedgerFile.frameSize + box.count)
      writer.number(number, size: 8)
      writer.fixed(box)
      writer.number(LedgerFile.frameSize + box.count)
    }
    self.init(
      bytes: stored[...], number: number, sealed: stored.dropLast(4 + Digest.size).suffix(box.count)
    )
  }

  fileprivate init?(atStartOf rest: Slice<SecretBytes>) throws {
    guard rest.starts(with: "pinctlM".utf8), let size = LedgerFile.statedSize(of: rest),
      size >= LedgerFile.frameSize + Key.sealOverhead, size <= rest.count
    else { return nil }
    do {
      self = try LedgerFile.format.decode(rest.prefix(size)) { reader, _ in
        _ = try reader.number()
        let record = LedgerFile.Record(
          bytes: rest.prefix(size), number: try reader.number(size: 8, in: 1...1 << 48),
          sealed: try reader.take(size - LedgerFile.frameSize))
        _ = try reader.number(in: size...size)
        return record
      }
    } catch FormatError.malformed {
      return nil
    }
  }

  fileprivate func plain(_ key: Key) -> SecretBytes? {
    key.open(sealed.withBytes { Array($0) }, context: LedgerFile.Record.context(number))
  }

  private static func context(_ number: Int) -> [UInt8] {
    withUnsafeBytes(of: number.bigEndian) { Array($0) }
  }
}

/// The state folder's `payments-end`: the number of the last record that this device has written. It shows
/// a ledger that was cut between two records, or deleted.
package enum LedgerEnd {
  package static let name: String = "payments-end"
  private static let format: StoredFormat = StoredFormat(letter: "Z", version: 1)

  package static func number(in stored: SecretBytes) throws -> Int {
    try format.decode(stored) { reader, _ in try reader.number(size: 8, in: 0...1 << 48) }
  }

  package static func stored(_ number: Int) -> SecretBytes {
    format.encode { $0.number(number, size: 8) }
  }
}
