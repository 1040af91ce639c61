import CSecret
import Platform

/// The program behind the Secret Service. Its standard leaves open when a write is on the disk, and
/// what "locked" means.
enum Provider {
  case gnomeKeyring, kwallet
  /// KeePassXC among them.
  case other

  /// KeePassXC saves after a run of its key derivation, which its settings put at 5 s at most.
  private static let unknownSaveSeconds: Int = 6

  init(on bus: SessionBus) throws {
    if try bus.providerOwns("org.gnome.keyring") {
      self = .gnomeKeyring
    } else {
      self = try bus.providerOwns("org.kde.kwalletd5") ? .kwallet : .other
    }
  }

  /// The others call themselves locked until a client asks, and may then open without a question.
  var alwaysPromptsToUnlock: Bool { self == .gnomeKeyring }

  /// Returns once what was written would outlast a crash of the provider.
  func waitUntilSaved(collectionLabel: String, on bus: SessionBus) throws {
    switch self {
    case .gnomeKeyring:
      // It writes to the disk before it replies.
      break
    case .kwallet:
      // It saves 5 s after the last change by any program, unless its own interface tells it to.
      func ask(_ method: String, _ arguments: OpaquePointer?...) throws -> OpaquePointer? {
        try bus.call(
          "org.kde.kwalletd5", path: "/modules/kwalletd5", interface: "org.kde.KWallet",
          method: method, arguments + [g_variant_new_string("pinctl")])
      }
      let noWindow = g_variant_new_int64(0)
      let handle = g_variant_get_int32(
        try ask("open", g_variant_new_string(collectionLabel), noWindow))
      guard handle >= 0 else { throw KeyringSession.locked }
      _ = try ask("sync", g_variant_new_int32(handle))
    case .other:
      SystemClock.sleep(nanoseconds: Provider.unknownSaveSeconds * Instant.second)
    }
  }
}
