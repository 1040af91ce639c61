/// JSON with its numbers as they were written. Foundation's reader rounds large ones, and hides a
/// repeated key.
package enum JSONValue {
  case null
  case flag(Bool)
  case number(String)
  case string(String)
  case array([JSONValue])
  case object(JSONObject)

  /// Nil for a string with other characters, and for any other value. Swift compares those by their
  /// normal forms, which for a heap of combining marks takes minutes.
  package var ascii: String? {
    guard case .string(let text) = self, text.utf8.allSatisfy({ $0 < 0x80 }) else { return nil }
    return text
  }

  var items: [JSONValue]? { if case .array(let items) = self { items } else { nil } }
  var fields: JSONObject? { if case .object(let fields) = self { fields } else { nil } }
  package subscript(name: String) -> JSONValue? { fields?[JSONKey(name)] }
  var isTrue: Bool { if case .flag(true) = self { true } else { false } }
  var isNull: Bool { if case .null = self { true } else { false } }
}

package typealias JSONObject = [JSONKey: JSONValue]

/// Two are the same only if their bytes are, as in every signer's reader.
package struct JSONKey: Hashable, ExpressibleByStringLiteral {
  let text: String

  init(_ text: String) { self.text = text }
  package init(stringLiteral text: String) { self.text = text }

  package static func == (left: JSONKey, right: JSONKey) -> Bool {
    left.text.utf8.elementsEqual(right.text.utf8)
  }

  package func hash(into hasher: inout Hasher) {
    var text = text
    text.withUTF8 { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
  }

  /// As the most lenient reader takes it. Go's ignores case, even beyond ASCII, and other libraries
  /// spell names with `_`.
  var folded: String {
    let letters = text.unicodeScalars.lazy.filter { $0 != "_" }.prefix(40)
    return String(String.UnicodeScalarView(letters)).uppercased().lowercased()
  }
}
