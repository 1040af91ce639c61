import Coding
import Sodium

/// What `pinctl backup` writes. It has nothing that is made from the PIN, so it allows no guessing.
package struct BackupFile {
  package enum Flaw: Error {
    case notABackup, cutOff, altered, newer
    /// The phrase has shown that these are not what the owner had.
    case settingsForged, secretsAltered
  }

  package static let sizeLimit: Int = 128 << 20
  /// Version 2 has the same layout, around a `secrets` and a history that the readers of version 1 would call altered.
  package static let format: StoredFormat = StoredFormat(letter: "B", version: 2)

  package let seedSlot: SeedSlot
  /// Seconds since 1970.
  package let time: Int
  package let settings: TaggedSettings
  package var history: History
  /// The wallet's `secrets`, byte for byte.
  package let secrets: SecretBytes

  package init(
    seedSlot: SeedSlot, time: Int, settings: TaggedSettings, history: History, secrets: SecretBytes
  ) {
    self.seedSlot = seedSlot
    self.time = time
    self.settings = settings
    self.history = history
    self.secrets = secrets
  }

  package var secretsChecksum: [UInt8] { Array(secrets.suffix(Digest.size)) }

  package var stored: SecretBytes {
    let contents = Writer { writer in
      writer.date(time)
      settings.write(to: writer)
      history.write(to: writer)
      writer.sized(secrets)
    }
    return BackupFile.format.encode { writer in
      seedSlot.write(to: writer)
      // The length tells a file that was cut off from one that was altered.
      writer.sized(contents.bytes)
    }
  }
}

extension BackupFile {
  package init(stored: SecretBytes) throws(Flaw) {
    guard !stored.isEmpty, BackupFile.format.startsAsThisFormat(stored) else { throw .notABackup }
    do {
      self = try BackupFile.format.decode(stored) { reader, _ in
        let slot = try SeedSlot(from: &reader)
        return try Reader.whole(try reader.sized()) { contents in
          BackupFile(
            seedSlot: slot, time: try contents.date(),
            settings: try TaggedSettings(from: &contents), history: try History(from: &contents),
            secrets: SecretBytes(try contents.sized()))
        }
      }
    } catch FormatError.newer {
      throw .newer
    } catch {
      throw BackupFile.hasFullLength(stored) ? .altered : .cutOff
    }
  }

  private static func hasFullLength(_ stored: SecretBytes) -> Bool {
    var reader = Reader(stored.dropFirst(StoredFormat.headerSize + SeedSlot.size))
    return (try? reader.sized()) != nil && reader.takeRest().count >= Digest.size
  }
}
