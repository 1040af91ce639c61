import Backend
import Coding
import Platform
import Sodium

/// The settings name the file of `--server-ca`, and its content decides who gets the proof. Some owners
/// renew it in place, so a change stops nothing, and the owner is told.
extension BackendSettings {
  /// For a recovery that carries the file's path over from `stored`, without a tag of its content.
  func warningOfUncheckedCertificate(from stored: BackendSettings?) -> Warning? {
    !certificatePath.isEmpty && certificatePath == stored?.certificatePath
      ? .certificateUnchecked(path: certificatePath) : nil
  }

  /// Empty if no file is named, or none is there.
  func certificateTag(walletKey: Key) throws -> [UInt8] {
    guard !certificatePath.isEmpty else { return [] }
    let content = Folder(containing: certificatePath).read(
      Path.lastName(of: certificatePath), limit: 16 << 20)
    return try content.valueUnlessLost().map {
      walletKey.derive("pinctl certificate").tag(for: Array($0))
    } ?? []
  }
}
