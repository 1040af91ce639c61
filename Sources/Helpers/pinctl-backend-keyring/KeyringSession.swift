import Backend
import CSecret
import Coding
import HelperProtocol
import Platform
import Sodium

/// One encrypted session with the Secret Service, and the items of its default keyring.
struct KeyringSession {
  static let locked: BackendError = BackendError(
    .unavailable, "The keyring is locked.",
    hint:
      "Unlock it by logging in to your desktop, or run pinctl at a terminal and answer its prompt.")
  /// How long an unlock may take before we assume that it is waiting for the user.
  private static let secondsWithoutPrompt: Int = 3

  let provider: Provider
  private let service: UnsafeMutablePointer<SecretService>?
  private let collection: UnsafeMutablePointer<SecretCollection>

  init(on bus: SessionBus) throws {
    let service = try glib {
      secret_service_open_sync(secret_service_get_type(), nil, SECRET_SERVICE_OPEN_SESSION, nil, $0)
    }
    let found = try glib {
      secret_collection_for_alias_sync(service, "default", SECRET_COLLECTION_NONE, nil, $0)
    }
    guard let collection = found else {
      throw BackendError(
        .unavailable, "There is no default keyring.",
        hint: "Create one, for example by logging in to your desktop.")
    }
    (self.service, self.collection, provider) = (service, collection, try Provider(on: bus))
    // A locked keyring can answer "not found", which must never read as "gone".
    if secret_collection_get_locked(collection) != 0 { try unlock(collection) }
  }

  var collectionLabel: String {
    secret_collection_get_label(collection).map { String(cString: $0) } ?? ""
  }

  /// Items hold hexadecimal, since a keyring without a password stores them as text.
  func read(_ name: String) throws -> ReadResult<SecretBytes> {
    guard let item = try item(name) else { return .missing }
    _ = try glib { secret_item_load_secret_sync(item, nil, $0) }
    guard let value = secret_item_get_secret(item) else { throw KeyringSession.locked }
    var size: gsize = 0
    let text = secret_value_get(value, &size)
    let stored = SecretBytes(hex: UnsafeRawBufferPointer(start: text, count: Int(size)))
    return stored.map(ReadResult.value) ?? .malformed
  }

  func write(_ stored: SecretBytes, as name: String) throws {
    let value = stored.hex.withBytes {
      secret_value_new($0.bindMemory(to: CChar.self).baseAddress, $0.count, "text/plain")
    }
    if let item = try item(name) {
      _ = try glib { secret_item_set_secret_sync(item, value, nil, $0) }
    } else {
      _ = try glib {
        secret_item_create_sync(
          collection, nil, attributes(name), "pinctl: count of wrong PINs", value,
          SECRET_ITEM_CREATE_NONE, nil, $0)
      }
    }
  }

  func delete(_ name: String) throws {
    if let item = try item(name) { _ = try glib { secret_item_delete_sync(item, nil, $0) } }
  }

  private func item(_ name: String) throws -> UnsafeMutablePointer<SecretItem>? {
    let found = try glib {
      secret_service_search_sync(service, nil, attributes(name), SECRET_SEARCH_NONE, nil, $0)
    }
    guard let item = found?.pointee.data.assumingMemoryBound(to: SecretItem.self) else {
      return nil
    }
    // KeePassXC locks each item for each new client.
    if secret_item_get_locked(item) != 0 { try unlock(item) }
    // D-Bus would give up on a slow write after 25 s, between counting and clearing.
    item.withMemoryRebound(to: GDBusProxy.self, capacity: 1) {
      g_dbus_proxy_set_default_timeout($0, Int32.max)
    }
    return item
  }

  private func attributes(_ name: String) -> OpaquePointer? {
    let table = g_hash_table_new(g_str_hash, g_str_equal)
    g_hash_table_insert(table, g_strdup("application"), g_strdup("pinctl"))
    g_hash_table_insert(table, g_strdup("enrolment"), g_strdup(name))
    return table
  }

  /// Calls `Unlock` on an item or a keyring. A prompt gets time only if someone can answer it.
  private func unlock(_ object: UnsafeMutableRawPointer) throws {
    var isPrompting = provider.alwaysPromptsToUnlock
    guard HelperProcess.mayWait(for: isPrompting ? .user : .turn) else {
      throw KeyringSession.locked
    }

    // The callback may come after we have given up, so this is never freed.
    let result = UnsafeMutablePointer<OpaquePointer?>.allocate(capacity: 1)
    result.initialize(to: nil)
    secret_service_unlock(
      service, g_list_append(nil, object), nil,
      { _, finished, place in
        g_object_ref(UnsafeMutableRawPointer(finished))
        place?.storeBytes(of: finished, as: OpaquePointer?.self)
      }, result)

    func wait(seconds: Int) {
      let deadline = SystemClock().uptime + seconds * Instant.second
      while result.pointee == nil, SystemClock().uptime < deadline {
        if g_main_context_iteration(nil, 0) == 0 { SystemClock.sleep(nanoseconds: 2_000_000) }
      }
    }
    if !isPrompting {
      wait(seconds: KeyringSession.secondsWithoutPrompt)
      isPrompting = result.pointee == nil && HelperProcess.mayWait(for: .user)
    }
    if isPrompting { wait(seconds: HelperWait.secondsForUser) }
    // It counts what was unlocked: 0 if the prompt was dismissed, and -1 if none could be shown.
    guard let finished = result.pointee,
      secret_service_unlock_finish(service, finished, nil, nil) > 0
    else { throw KeyringSession.locked }
  }
}
