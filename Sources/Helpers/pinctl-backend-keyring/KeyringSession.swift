import Backend
import CSecret
import Coding
import HelperProtocol
import Platform
import Sodium

/// One encrypted session with the Secret Service, and the items in its keyrings.
struct KeyringSession {
  static let locked: BackendError = BackendError(
    .unavailable, "The keyring is locked.",
    hint:
      "Unlock it by logging in to your desktop, or run pinctl at a terminal and answer its prompt.")
  /// How long an unlock may take before we assume that it is waiting for the user.
  private static let secondsWithoutPrompt: Int = 3

  private static let declined: BackendError = BackendError(
    .unavailable, "The keyring did not make the change, as when its question is declined.",
    hint: "Try again, and confirm what it asks.")

  private typealias Collection = UnsafeMutablePointer<SecretCollection>
  private typealias Item = UnsafeMutablePointer<SecretItem>

  let provider: Provider
  private let bus: SessionBus
  private let service: UnsafeMutablePointer<SecretService>?

  init(on bus: SessionBus) throws {
    service = try glib {
      secret_service_open_sync(secret_service_get_type(), nil, SECRET_SERVICE_OPEN_SESSION, nil, $0)
    }
    provider = try Provider(on: bus)
    self.bus = bus
  }

  /// Whether another session would only meet the same, or ask the user again.
  static func isFinal(_ error: BackendError) -> Bool {
    [locked, declined].contains(error) || error.kind == .outOfSight
  }

  /// Where a new item goes.
  func defaultHome() throws -> Home {
    guard let collection = try defaultCollection() else {
      throw BackendError(
        .unavailable, "There is no default keyring.",
        hint: "Create one, for example by logging in to your desktop.")
    }
    let identity = try identity(of: collection) ?? KeyringMark(collection: collection).make()
    return Home(provider: provider.name, path: path(of: collection), identity: identity)
  }

  func label(ofHomeOf handle: KeyringHandle) throws -> String {
    secret_collection_get_label(try collection(of: handle)).map { String(cString: $0) } ?? ""
  }

  /// Items hold hexadecimal, since a keyring without a password stores them as text.
  func read(_ handle: KeyringHandle) throws -> ReadResult<SecretBytes> {
    guard let item = try item(handle) else { return .missing }
    _ = try glib { secret_item_load_secret_sync(item, nil, $0) }
    guard let value = secret_item_get_secret(item) else { throw KeyringSession.locked }
    var size: gsize = 0
    let text = secret_value_get(value, &size)
    let stored = SecretBytes(hex: UnsafeRawBufferPointer(start: text, count: Int(size)))
    return stored.map(ReadResult.value) ?? .malformed
  }

  func write(_ stored: SecretBytes, as handle: KeyringHandle) throws {
    let value = stored.hex.withBytes {
      secret_value_new($0.bindMemory(to: CChar.self).baseAddress, $0.count, "text/plain")
    }
    if let item = try item(handle) {
      guard try glib({ secret_item_set_secret_sync(item, value, nil, $0) }) != 0 else {
        throw KeyringSession.declined
      }
      return
    }
    let collection = try collection(of: handle)
    let created = try glib {
      secret_item_create_sync(
        collection, nil, attributes(handle.name), "pinctl: count of wrong PINs", value,
        SECRET_ITEM_CREATE_NONE, nil, $0)
    }
    guard created != nil else { throw KeyringSession.declined }
  }

  func delete(_ handle: KeyringHandle) throws {
    guard let item = try item(handle) else { return }
    // A question that was dismissed is no error to libsecret, so only a second look tells.
    _ = try glib { secret_item_delete_sync(item, nil, $0) }
    guard try search(handle.name) == nil else { throw KeyringSession.declined }
  }

  /// Nil only if the keyring that held it is open, and does not have it. A search passes over a closed
  /// keyring, and with some providers over a locked one.
  private func item(_ handle: KeyringHandle) throws -> Item? {
    if let item = try search(handle.name) { return try ready(item) }
    guard handle.home != nil else {
      if let collection = try defaultCollection() { try open(collection) }
      if let item = try search(handle.name) { return try ready(item) }
      throw outOfSight("The wallet's item is in none of the keyrings that are open.")
    }
    _ = try collection(of: handle)
    return try search(handle.name).map(ready)
  }

  /// The keyring that was given the item, unlocked.
  private func collection(of handle: KeyringHandle) throws -> Collection {
    _ = try glib { secret_service_load_collections_sync(service, nil, $0) }
    let all = secret_service_get_collections(service)
    for index in 0..<g_list_length(all) {
      let collection = g_list_nth_data(all, index).assumingMemoryBound(to: SecretCollection.self)
      guard provider.name == handle.home?.provider, path(of: collection) == handle.home?.path else {
        continue
      }
      if try identity(of: collection) == handle.home?.identity { return collection }
    }
    let (name, provider) = (handle.home?.name ?? "", handle.home?.provider ?? "")
    throw outOfSight(
      "The keyring that has the wallet's item is not open: '\(name)', in \(provider).")
  }

  private func outOfSight(_ fact: String) -> BackendError {
    BackendError(
      .outOfSight, fact,
      hint: "Open and unlock it, and see that no other program has taken the Secret Service over.")
  }

  private func defaultCollection() throws -> Collection? {
    try glib {
      secret_collection_for_alias_sync(service, "default", SECRET_COLLECTION_NONE, nil, $0)
    }
  }

  private func open(_ collection: Collection) throws {
    if secret_collection_get_locked(collection) != 0 { try unlock(collection) }
  }

  /// Nil if it needs a mark, and has none.
  private func identity(of collection: Collection) throws -> Int? {
    try open(collection)
    return try provider.lastingDate(ofKeyringAt: path(of: collection), on: bus)
      ?? KeyringMark(collection: collection).number()
  }

  private func path(of collection: Collection) -> String {
    collection.withMemoryRebound(to: GDBusProxy.self, capacity: 1) {
      String(cString: g_dbus_proxy_get_object_path($0))
    }
  }

  private func search(_ name: String) throws -> Item? {
    let found = try glib {
      secret_service_search_sync(service, nil, attributes(name), SECRET_SEARCH_NONE, nil, $0)
    }
    return found?.pointee.data.assumingMemoryBound(to: SecretItem.self)
  }

  private func ready(_ item: Item) throws -> Item {
    // KeePassXC locks each item for each new client.
    if secret_item_get_locked(item) != 0 { try unlock(item) }
    // D-Bus would give up on a slow write after 25 s, between counting and clearing.
    item.withMemoryRebound(to: GDBusProxy.self, capacity: 1) {
      g_dbus_proxy_set_default_timeout($0, Int32.max)
    }
    return item
  }

  private func attributes(_ name: String) -> OpaquePointer? {
    table(["application": "pinctl", "enrolment": name])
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
