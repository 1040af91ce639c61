import Backend
import CSecret
import HelperProtocol
import Platform

/// The D-Bus session. The process serves one PIN check at most, so GLib's objects are left to its exit.
struct SessionBus {
  static let secretService: String = "org.freedesktop.secrets"
  private static let lockName: String = "org.pinctl.KeyringLock"

  private let connection: OpaquePointer?

  init() throws { connection = try glib { g_bus_get_sync(G_BUS_TYPE_SESSION, nil, $0) } }

  /// Copies of a wallet's folders each have a lock of their own, and the Secret Service has no
  /// transactions. So a name on its bus is the lock, until `endTurn` or the end of this process.
  func takeTurn() throws {
    let (doNotQueue, isOwner): (UInt32, UInt32) = (4, 1)
    let start = SystemClock().uptime
    var lastNotice = start
    while true {
      let reply = try askBus(
        "RequestName", g_variant_new_string(SessionBus.lockName),
        g_variant_new_uint32(doNotQueue))
      let hasTurn = g_variant_get_uint32(reply) == isOwner
      // Without a word from us, pinctl would take a long queue for a keyring that hangs.
      if SystemClock().uptime - lastNotice > Instant.second {
        lastNotice = SystemClock().uptime
        guard lastNotice - start < 60 * Instant.second, HelperProcess.mayWait(for: .turn) else {
          throw BackendError(
            .unavailable, "Other pinctl commands kept the keyring busy for a minute.")
        }
      }
      if hasTurn { return }
      SystemClock.sleep(nanoseconds: Instant.second / 50)
    }
  }

  /// If the bus does not answer, the name goes with the connection.
  func endTurn() { _ = try? askBus("ReleaseName", g_variant_new_string(SessionBus.lockName)) }

  /// Whether the program that provides the Secret Service also owns this name.
  func providerOwns(_ name: String) throws -> Bool {
    guard g_variant_get_boolean(try askBus("NameHasOwner", g_variant_new_string(name))) != 0 else {
      return false
    }
    // By process, since a program may use one connection for each name.
    let processes = try [name, SessionBus.secretService].map { (name: String) in
      g_variant_get_uint32(try askBus("GetConnectionUnixProcessID", g_variant_new_string(name)))
    }
    return processes[0] == processes[1]
  }

  /// Returns the first value of the reply, or nil if it has none.
  @discardableResult
  func call(
    _ destination: String, path: String, interface: String, method: String,
    _ arguments: [OpaquePointer?]
  ) throws -> OpaquePointer? {
    let reply = try glib {
      g_dbus_connection_call_sync(
        connection, destination, path, interface, method,
        g_variant_new_tuple(arguments, gsize(arguments.count)), nil, GDBusCallFlags(rawValue: 0),
        -1,
        nil, $0)
    }
    return g_variant_n_children(reply) > 0 ? g_variant_get_child_value(reply, 0) : nil
  }

  private func askBus(_ method: String, _ arguments: OpaquePointer?...) throws -> OpaquePointer? {
    try call(
      "org.freedesktop.DBus", path: "/org/freedesktop/DBus", interface: "org.freedesktop.DBus",
      method: method, arguments)
  }
}

/// Runs a GLib call that reports its failure in a `GError`.
func glib<Result>(_ body: (UnsafeMutablePointer<UnsafeMutablePointer<GError>?>) -> Result) throws
  -> Result
{
  var error: UnsafeMutablePointer<GError>?
  let result = body(&error)
  guard let error else { return result }
  throw BackendError(
    .unavailable, "The keyring cannot be reached: \(String(cString: error.pointee.message)).",
    hint: "It needs a D-Bus session with a Secret Service, such as gnome-keyring.")
}
