import Backend
import CSecret
import Coding
import Platform
import Sodium

/// Keeps each counter as an item in the Secret Service. The process serves one request, so GLib's
/// objects are left to its exit.
struct KeyringBackend: CountingBackend {
  private static let locked: BackendError = BackendError(
    .unavailable, "The keyring is locked.",
    hint: "Unlock it, for example by logging in to your desktop.")

  let clock: any Clock = SystemClock()
  private let service: UnsafeMutablePointer<SecretService>?
  private let collection: UnsafeMutablePointer<SecretCollection>

  init() throws {
    try KeyringBackend.takeTurn()
    let service = try call { secret_service_get_sync(SECRET_SERVICE_OPEN_SESSION, nil, $0) }
    guard
      let collection = try call({
        secret_collection_for_alias_sync(service, "default", SECRET_COLLECTION_NONE, nil, $0)
      })
    else {
      throw BackendError(
        .unavailable, "There is no default keyring.",
        hint: "Create one, for example by logging in to your desktop.")
    }
    // A locked keyring can answer "not found", which must never read as "gone".
    guard secret_collection_get_locked(collection) == 0 else { throw KeyringBackend.locked }
    (self.service, self.collection) = (service, collection)
  }

  func load(_ handle: SecretBytes) throws -> Counter {
    guard let counter = try read(handle).decoded(Counter.init(stored:)).valueUnlessLost() else {
      throw BackendError(.lost, "Its item in the keyring is missing or altered.")
    }
    return counter
  }

  private func read(_ handle: SecretBytes) throws -> ReadResult<SecretBytes> {
    guard let item = try item(handle) else { return .missing }
    _ = try call { secret_item_load_secret_sync(item, nil, $0) }
    guard let value = secret_item_get_secret(item) else { throw KeyringBackend.locked }
    var size: gsize = 0
    let text = secret_value_get(value, &size)
    let stored = SecretBytes(hex: UnsafeRawBufferPointer(start: text, count: Int(size)))
    return stored.map(ReadResult.value) ?? .malformed
  }

  /// As hexadecimal, since a keyring without a password stores its items as text.
  func save(_ counter: Counter, as handle: SecretBytes) throws {
    let value = counter.stored.hex.withBytes {
      secret_value_new($0.bindMemory(to: CChar.self).baseAddress, $0.count, "text/plain")
    }
    if let item = try item(handle) {
      _ = try call { secret_item_set_secret_sync(item, value, nil, $0) }
    } else {
      _ = try call {
        secret_item_create_sync(
          collection, nil, attributes(handle), "pinctl: count of wrong PINs", value,
          SECRET_ITEM_CREATE_NONE, nil, $0)
      }
    }
  }

  func retire(_ handle: SecretBytes) throws {
    if let item = try item(handle) { _ = try call { secret_item_delete_sync(item, nil, $0) } }
  }

  private func item(_ handle: SecretBytes) throws -> UnsafeMutablePointer<SecretItem>? {
    let found = try call {
      secret_service_search_sync(service, nil, attributes(handle), SECRET_SEARCH_NONE, nil, $0)
    }
    guard let item = found?.pointee.data.assumingMemoryBound(to: SecretItem.self) else {
      return nil
    }
    guard secret_item_get_locked(item) == 0 else { throw KeyringBackend.locked }
    // D-Bus would give up on a slow write after 25 s, between counting and clearing.
    item.withMemoryRebound(to: GDBusProxy.self, capacity: 1) {
      g_dbus_proxy_set_default_timeout($0, Int32.max)
    }
    return item
  }

  private func attributes(_ handle: SecretBytes) -> OpaquePointer? {
    let table = g_hash_table_new(g_str_hash, g_str_equal)
    g_hash_table_insert(table, g_strdup("application"), g_strdup("pinctl"))
    g_hash_table_insert(table, g_strdup("enrolment"), g_strdup(Array(handle).hex))
    return table
  }

  /// Copies of a wallet's folders each have a lock of their own, and the Secret Service has no
  /// transactions. So a name on its bus is the lock, until this process ends.
  private static func takeTurn() throws {
    let bus = try call { g_bus_get_sync(G_BUS_TYPE_SESSION, nil, $0) }
    let (doNotQueue, isOwner): (UInt32, UInt32) = (4, 1)
    while true {
      let arguments = [
        g_variant_new_string("org.pinctl.KeyringLock"), g_variant_new_uint32(doNotQueue),
      ]
      let reply = try call {
        g_dbus_connection_call_sync(
          bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus",
          "RequestName",
          g_variant_new_tuple(arguments, 2), nil, GDBusCallFlags(rawValue: 0), -1, nil, $0)
      }
      if g_variant_get_uint32(g_variant_get_child_value(reply, 0)) == isOwner { return }
      SystemClock.sleep(nanoseconds: Instant.second / 100)
    }
  }
}

private func call<Result>(_ body: (UnsafeMutablePointer<UnsafeMutablePointer<GError>?>) -> Result)
  throws -> Result
{
  var error: UnsafeMutablePointer<GError>?
  let result = body(&error)
  guard let error else { return result }
  throw BackendError(
    .unavailable, "The keyring cannot be reached: \(String(cString: error.pointee.message)).",
    hint: "It needs a D-Bus session with a Secret Service, such as gnome-keyring.")
}
