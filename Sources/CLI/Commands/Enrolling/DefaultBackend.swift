import Backend
import SystemProtocol
import WalletFormats

extension Context {
  /// Those of a new wallet. It takes the system service wherever that is installed, unless `PINCTL_HOME`
  /// asks for a wallet that leaves nothing behind.
  var defaultSettings: Settings {
    var settings = Settings()
    if isSystemUsual { settings.backend = BackendSettings(kind: .system) }
    return settings
  }

  var isSystemUsual: Bool {
    surroundings.environment("PINCTL_HOME") == nil && SystemBackend().isInstalled
  }

  /// Finding out at the commit would come after a PIN was chosen, and a phrase written down.
  func requireAnswer(from backend: BackendSettings) throws {
    if backend.kind.abilities.mayUseChip { try SystemBackend(backend).checkHealth() }
  }

  /// Those of a restored wallet. A backup from a machine's default backend takes this machine's.
  func defaultSettings(restoring stored: Settings?) -> Settings {
    guard var settings = stored else { return defaultSettings }
    let abilities = settings.backend.kind.abilities
    if abilities.liesInOwnFolders || abilities.mayUseChip {
      settings.backend = defaultSettings.backend
    }
    return settings
  }
}
