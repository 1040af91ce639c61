import Coding
import Sodium

/// The state folder's `backup-places`: where backups go by themselves, and where old ones lie.
package struct BackupPlaces: Equatable, Sendable {
  /// A backup from before a rotation, which the old phrase opens.
  package struct Kept: Equatable, Sendable {
    package let path: String
    /// Of the backup that took its place.
    package let successorPath: String
    /// Of its file system, which tells an empty mount point from the drive.
    package let device: Int

    package init(path: String, successorPath: String, device: Int) {
      self.path = path
      self.successorPath = successorPath
      self.device = device
    }
  }

  package static let name: String = "backup-places"
  package static let format: StoredFormat = StoredFormat(letter: "A", version: 1)
  package static let sizeLimit: Int = 16 << 20

  /// The file of `backup --auto`. Nil if that is off.
  package var automaticPath: String?
  /// Tells the secrets and the keys that were last written there.
  package var automaticMark: [UInt8] = []
  package var kept: [Kept] = []

  package init() {}

  package init(stored: SecretBytes) throws {
    (automaticPath, automaticMark, kept) = try BackupPlaces.format.decode(stored) { reader, _ in
      (
        try reader.flag() ? try reader.text() : nil, try reader.sizedBytes(),
        try reader.list {
          Kept(path: try $0.text(), successorPath: try $0.text(), device: try $0.number(size: 8))
        }
      )
    }
  }

  package var stored: SecretBytes {
    BackupPlaces.format.encode { writer in
      writer.flag(automaticPath != nil)
      automaticPath.map(writer.text)
      writer.sized(automaticMark)
      writer.list(kept) {
        writer.text($0.path)
        writer.text($0.successorPath)
        writer.number($0.device, size: 8)
      }
    }
  }
}
