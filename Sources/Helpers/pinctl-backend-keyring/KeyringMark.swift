import CSecret
import Sodium

/// An item that holds no secret, and gives a keyring a number. Every home has a keyring called `login` or
/// `kdewallet`, so a name does not show that this is the one which was given an enrolment.
struct KeyringMark {
  let collection: UnsafeMutablePointer<SecretCollection>

  /// Nil if the keyring has no mark.
  func number() throws -> Int? {
    let found = try glib {
      secret_collection_search_sync(
        collection, nil, table(KeyringMark.kind), SECRET_SEARCH_NONE, nil, $0)
    }
    guard let item = found?.pointee.data.assumingMemoryBound(to: SecretItem.self),
      let text = g_hash_table_lookup(secret_item_get_attributes(item), "number")
    else { return nil }
    return Int(String(cString: text.assumingMemoryBound(to: CChar.self)))
  }

  /// Returns its number.
  func make() throws -> Int {
    let number = Int(Random.bytes(7).reduce(0) { $0 << 8 | UInt64($1) })
    let attributes = table(KeyringMark.kind.merging(["number": "\(number)"]) { $1 })
    _ = try glib {
      secret_item_create_sync(
        collection, nil, attributes, "pinctl: tells this keyring from others",
        secret_value_new("none", -1, "text/plain"), SECRET_ITEM_CREATE_NONE, nil, $0)
    }
    return number
  }

  private static let kind: [String: String] = ["application": "pinctl-keyring-mark"]
}

/// An item's attributes, as libsecret takes them.
func table(_ attributes: [String: String]) -> OpaquePointer? {
  let table = g_hash_table_new(g_str_hash, g_str_equal)
  for (name, value) in attributes { g_hash_table_insert(table, g_strdup(name), g_strdup(value)) }
  return table
}
