import Backend
import Coding
import Platform
import Sodium
import WalletFormats

/// The settings name the file of `--server-ca`, and its content decides who gets the proof. Some owners
/// renew it in place, so a change stops nothing, and the owner is told.
extension LockedWallet {
  func reviewCertificate(in current: inout WalletSnapshot, seed: TaggedSlot, walletKey: Key) throws
  {
    let (known, backend) = (current.keys.certificateTag, current.settings.backend)
    let present = try backend.certificateTag(walletKey: walletKey)
    guard !present.isEmpty, present != known else { return }
    if !known.isEmpty { wallet.warn(.certificateChanged(path: backend.certificatePath)) }
    let updated = current.keys.with(seed, certificateTag: present, for: current.enrolment)
    try data.replace(DataFile.keys.name, with: updated.stored)
    current.keys = updated
  }
}

extension Wallet {
  /// For a recovery that carries the file's path over from `stored`, without a tag of its content.
  func warnOfUncheckedCertificate(in settings: Settings, from stored: Settings?) {
    let path = settings.backend.certificatePath
    guard !path.isEmpty, path == stored?.backend.certificatePath else { return }
    warn(.certificateUnchecked(path: path))
  }
}

extension BackendSettings {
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
