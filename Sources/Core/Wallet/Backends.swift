import Backend
import HelperProtocol
import Platform
import Sodium
import SystemProtocol

/// Connects a wallet to whichever backend its settings name. Nothing is asked of that until a request.
struct Backends {
  let clock: any Clock
  let credential: (BackendSettings) -> SecretBytes?
  let userCanAnswer: () -> Bool
  let wrap: (any Backend) -> any Backend
  /// The owner's word that the backend at one place is now reached in another way.
  var move: (from: BackendSettings, to: BackendSettings)?

  /// Where requests for a backend really go.
  private func destination(of settings: BackendSettings) -> BackendSettings {
    guard let move, settings.isSamePlace(as: move.from) else { return settings }
    return move.to
  }

  /// It can tell the count, and nothing else.
  func reader(for settings: BackendSettings, state: Folder) -> any BackendReader {
    switch settings.kind {
    case .file: FileBackendReader(folder: state, clock: clock)
    case .system: SystemBackend(settings)
    case .keyring, .tpm, .server:
      HelperBackendReader(
        destination(of: settings), credential: credential(settings), userCanAnswer: userCanAnswer)
    }
  }

  func backend(
    for settings: BackendSettings, needsChip: Bool, state: LockedFolder, holding lock: FileLock
  )
    -> any Backend
  {
    switch settings.kind {
    case .file: wrap(FileBackend(folder: state, clock: clock))
    case .system: wrap(SystemBackend(settings, needsChip: needsChip))
    case .keyring, .tpm, .server:
      wrap(
        HelperBackend(
          destination(of: settings), credential: credential(settings), lock: lock,
          userCanAnswer: userCanAnswer))
    }
  }
}
