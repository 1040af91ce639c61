import Backend
import CSecret
import Platform

/// The program behind the Secret Service. Its standard leaves open when a write is on the disk, and
/// what "locked" means.
enum Provider {
  case gnomeKeyring
  /// Up to 6.13.
  case kwallet
  /// KWallet from 6.14.
  case ksecretd
  /// KeePassXC among them.
  case other

  /// KeePassXC saves after a run of its key derivation, which its settings put at 5 s at most.
  private static let unknownSaveSeconds: Int = 6

  /// Within the time that pinctl gives an enrolment.
  private static let longestSaveSeconds: Int = 40

  init(on bus: SessionBus) throws {
    if try bus.providerOwns("org.gnome.keyring") {
      self = .gnomeKeyring
    } else if try bus.providerOwns("org.kde.secretservicecompat") {
      self = .ksecretd
    } else {
      self = try bus.providerOwns("org.kde.kwalletd5") ? .kwallet : .other
    }
  }

  /// It is stored in handles. KWallet keeps its wallets from one version to the next.
  var name: String {
    switch self {
    case .gnomeKeyring: "gnome-keyring"
    case .kwallet, .ksecretd: "KWallet"
    case .other: "KeePassXC or a program like it"
    }
  }

  /// When an unlocked keyring was made. Nil where that date is not known to last: gnome-keyring's
  /// changes from one start to the next.
  func lastingDate(ofKeyringAt path: String, on bus: SessionBus) throws -> Int? {
    guard self == .other else { return nil }
    // libsecret's own copy may be from when it was locked.
    let value = try bus.call(
      SessionBus.secretService, path: path, interface: "org.freedesktop.DBus.Properties",
      method: "Get",
      [g_variant_new_string("org.freedesktop.Secret.Collection"), g_variant_new_string("Created")])
    return Int(clamping: g_variant_get_uint64(g_variant_get_variant(value)))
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
    case .ksecretd: try Provider.waitUntilRewritten(wallet: collectionLabel)
    case .other:
      SystemClock.sleep(nanoseconds: Provider.unknownSaveSeconds * Instant.second)
    }
  }

  /// ksecretd has KWallet's timer, and in its later versions no way to tell it to save. But its file shows when it has.
  private static func waitUntilRewritten(wallet: String) throws {
    let data =
      Process.environment("XDG_DATA_HOME") ?? (Process.environment("HOME") ?? "") + "/.local/share"
    let path = "\(data)/kwalletd/\(wallet).kwl"
    let (before, deadline) = (
      Path.identity(path), SystemClock().uptime + longestSaveSeconds * Instant.second
    )
    guard !before.isEmpty else {
      throw BackendError(
        .unavailable,
        "KWallet's file is not at \(path), so pinctl cannot see whether it saves the new PIN.",
        hint:
          "Run pinctl with the HOME and XDG_DATA_HOME of your desktop, and a default wallet with a plain name."
      )
    }
    while Path.identity(path) == before {
      guard SystemClock().uptime < deadline else {
        throw BackendError(
          .unavailable,
          "KWallet did not save within \(longestSaveSeconds) seconds, so the new PIN was not set.",
          hint:
            "It waits while other programs keep writing to it. Try again when they have stopped.")
      }
      SystemClock.sleep(nanoseconds: Instant.second / 10)
    }
  }
}
