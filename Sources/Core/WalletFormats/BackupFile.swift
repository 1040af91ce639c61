import Coding
import Platform
import Sodium

/// What `pinctl backup` writes. It has nothing that is made from the PIN, so it allows no guessing.
package struct BackupFile {
  package enum Flaw: Error {
    case notABackup, cutOff, altered, newer
    /// The phrase has shown that these are not what the owner had.
    case settingsForged, secretsAltered
  }

  /// Whatever a wallet can hold, and room for its settings.
  package static let sizeLimit: Int =
    SecretsFile.sizeLimit + History.sizeLimit + LedgerFile.sizeLimit + (1 << 20)
  package static let format: StoredFormat = StoredFormat(letter: "B", version: 3)
  private static let headSize: Int = StoredFormat.headerSize + SeedSlot.size + 4

  package let seedSlot: SeedSlot
  /// Seconds since 1970.
  package let time: Int
  package let settings: TaggedSettings
  package var history: History
  /// The ledger, in any number of pieces.
  package var payments: [Slice<SecretBytes>]
  /// The wallet's `secrets`, byte for byte.
  package let secrets: Slice<SecretBytes>

  package init(
    seedSlot: SeedSlot, time: Int, settings: TaggedSettings, history: History,
    payments: [Slice<SecretBytes>] = [], secrets: Slice<SecretBytes>
  ) {
    self.payments = payments
    self.seedSlot = seedSlot
    self.time = time
    self.settings = settings
    self.history = history
    self.secrets = secrets
  }

  package var secretsChecksum: [UInt8] { Array(secrets.suffix(Digest.size)) }

  /// For one that was read, or made and not yet merged, and so has it in one piece.
  package var storedLedger: Slice<SecretBytes> { payments.first ?? SecretBytes()[...] }

  package var stored: Pieces {
    let fields = Writer()
    let start = fields.slice { writer in
      writer.date(time)
      settings.write(to: writer)
    }
    let ledger = [fields.slice { $0.number(payments.reduce(0) { $0 + $1.count }) }] + payments
    let contents =
      [start] + history.body + ledger + [fields.slice { $0.number(secrets.count) }, secrets]
    let head = fields.slice { writer in
      seedSlot.write(to: writer)
      // The length tells a file that was cut off from one that was altered.
      writer.number(contents.reduce(0) { $0 + $1.count })
    }
    return Pieces(BackupFile.format, body: [head] + contents)
  }
}

extension BackupFile {
  package init(stored: SecretBytes) throws(Flaw) {
    guard !stored.isEmpty, BackupFile.format.startsAsThisFormat(stored) else { throw .notABackup }
    do {
      self = try BackupFile.format.decode(stored) { reader, version in
        let slot = try SeedSlot(from: &reader)
        return try Reader.whole(try reader.sized()) { contents in
          BackupFile(
            seedSlot: slot, time: try contents.date(),
            settings: try TaggedSettings(from: &contents), history: try History(from: &contents),
            payments: version >= 3 ? [try contents.sized()] : [], secrets: try contents.sized())
        }
      }
    } catch FormatError.newer {
      throw .newer
    } catch {
      throw BackupFile.hasFullLength(stored) ? .altered : .cutOff
    }
  }

  /// It reads no more than that, and so does not show the file to be whole.
  package static func secretsChecksum(atEndOf file: Descriptor) throws -> [UInt8] {
    try file.bytes(at: max(0, (file.fileSize ?? 0) - 2 * Digest.size), count: Digest.size)
  }

  /// A pipe has no size, so this goes by the one that the backup states.
  package static func read(from file: Descriptor, limit: Int) throws -> SecretBytes {
    let head = try file.read(count: headSize)
    var reader = Reader(head.dropFirst(headSize - 4))
    let stated = format.startsAsThisFormat(head) ? (try? reader.number()) ?? 0 : 0
    return try file.readToEnd(
      limit: limit, after: head,
      expecting: file.fileSize ?? min(limit, headSize + stated + Digest.size))
  }

  private static func hasFullLength(_ stored: SecretBytes) -> Bool {
    var reader = Reader(stored.dropFirst(StoredFormat.headerSize + SeedSlot.size))
    return (try? reader.sized()) != nil && reader.takeRest().count >= Digest.size
  }
}
