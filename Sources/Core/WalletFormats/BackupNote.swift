import Coding
import Sodium

/// The state folder's `last-backup`. Only a wallet that was backed up or restored here has one. It
/// knows each version of `secrets` by its checksum.
package struct BackupNote {
  package static let name: String = "last-backup"
  package static let format: StoredFormat = StoredFormat(letter: "N", version: 2)
  private static let checksumLimit: Int = 1000
  private static let pathLimit: Int = 16
  /// For two full lists of checksums, and the longest paths.
  package static let sizeLimit: Int = 256 << 10

  /// Of the latest backup, in seconds since 1970.
  package private(set) var time: Int
  /// The versions that were backed up, the latest last.
  package private(set) var backedUp: [[UInt8]] = []
  /// A `secrets` of version 1 has no `Ancestors`. These are known to stem from all of `backedUp`.
  package private(set) var descendants: [[UInt8]] = []
  /// Where backups were saved, the latest last.
  package private(set) var paths: [String] = []

  /// `path` is nil if the backup went to a stream, or was restored.
  package init(
    of secrets: SecretsFile.Outline, time: Int, path: String?, after earlier: BackupNote?
  ) {
    self.time = time
    let older = earlier?.backedUpAncestors(of: secrets) ?? []
    backedUp = BackupNote.ending(older, in: secrets.checksum, limit: BackupNote.checksumLimit)
    descendants = [secrets.checksum]
    paths = earlier?.paths ?? []
    if let path { paths = BackupNote.ending(paths, in: path, limit: BackupNote.pathLimit) }
  }

  /// The backed-up versions that this one is known to stem from.
  package func backedUpAncestors(of secrets: SecretsFile.Outline) -> [[UInt8]] {
    guard let ancestors = secrets.ancestors else {
      return descendants.contains(secrets.checksum) ? backedUp : []
    }
    return backedUp.filter(ancestors.includes)
  }

  /// For a version that holds the same secrets as the latest backup.
  package mutating func countAsBackedUp(_ checksum: [UInt8]) {
    backedUp = BackupNote.ending(backedUp, in: checksum, limit: BackupNote.checksumLimit)
  }

  package init(stored: SecretBytes) throws {
    func checksums(from reader: inout Reader) throws -> [[UInt8]] {
      let count = try reader.number(in: 1...BackupNote.checksumLimit)
      return try (0..<count).map { _ in try reader.fixed(Digest.size) }
    }
    func paths(from reader: inout Reader) throws -> [String] {
      try (0..<reader.number(in: 0...BackupNote.pathLimit)).map { _ in try reader.text() }
    }
    (time, backedUp, descendants, self.paths) = try BackupNote.format.decode(stored) {
      reader, version in
      (
        try reader.date(), try checksums(from: &reader), try checksums(from: &reader),
        version >= 2 ? try paths(from: &reader) : []
      )
    }
  }

  package var stored: SecretBytes {
    BackupNote.format.encode { writer in
      writer.date(time)
      for checksums in [backedUp, descendants] {
        writer.number(checksums.count)
        for checksum in checksums { writer.fixed(checksum) }
      }
      writer.number(paths.count)
      for path in paths { writer.text(path) }
    }
  }

  private static func ending<Item: Equatable>(_ list: [Item], in last: Item, limit: Int) -> [Item] {
    list.filter { $0 != last }.suffix(limit - 1) + [last]
  }
}
