import FoundationEssentials

/// A value to print. Nil is null.
package enum JSON: Equatable, Sendable {
  case text(String?)
  case number(Int?)
  case fraction(Double?)
  case flag(Bool?)
  case list([JSON])
  case object([String: JSON])

  package subscript(name: String) -> JSON? {
    if case .object(let fields) = self { fields[name] } else { nil }
  }
  package var items: [JSON] { if case .list(let items) = self { items } else { [] } }
  package var text: String? { if case .text(let text) = self { text } else { nil } }
  package var number: Int? { if case .number(let number) = self { number } else { nil } }

  /// On one line, with the keys in order.
  package func encoded() throws -> String {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    return String(decoding: try encoder.encode(self), as: UTF8.self)
  }
}

extension JSON: Codable {
  /// For what `encoded` wrote. Nil for anything else.
  package init?(encoded text: String) {
    guard let value = try? JSONDecoder().decode(JSON.self, from: Data(text.utf8)) else {
      return nil
    }
    self = value
  }

  package init(from decoder: any Decoder) throws {
    let value = try decoder.singleValueContainer()
    self =
      try (try? .text(value.decode(String?.self))) ?? (try? .number(value.decode(Int.self)))
      ?? (try? .fraction(value.decode(Double.self))) ?? (try? .flag(value.decode(Bool.self)))
      ?? (try? .list(value.decode([JSON].self))) ?? .object(value.decode([String: JSON].self))
  }

  package func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .text(let text): try container.encode(text)
    case .number(let number): try container.encode(number)
    case .fraction(let number): try container.encode(number)
    case .flag(let flag): try container.encode(flag)
    case .list(let values): try container.encode(values)
    case .object(let fields): try container.encode(fields)
    }
  }
}
