import FoundationEssentials
import Sodium

enum JSON: Encodable, Sendable {
  case text(String?)
  case number(Int?)
  case flag(Bool?)
  case list([JSON])
  case object([String: JSON])

  private struct Name: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  func encode(to encoder: any Encoder) throws {
    if case .object(let fields) = self {
      var container = encoder.container(keyedBy: Name.self)
      for (name, value) in fields { try container.encode(value, forKey: Name(stringValue: name)) }
      return
    }
    var container = encoder.singleValueContainer()
    switch self {
    case .text(let text?): try container.encode(text)
    case .number(let number?): try container.encode(number)
    case .flag(let flag?): try container.encode(flag)
    case .list(let values): try container.encode(values)
    default: try container.encodeNil()
    }
  }

  /// One line. `secrets` join the object in guarded memory; words and digits need no escaping.
  static func line(_ fields: [String: JSON], secrets: [(name: String, value: SecretBytes)]) throws
    -> SecretBytes
  {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    let line = SecretBytes(try encoder.encode(JSON.object(fields)).dropLast())
    for (name, value) in secrets {
      line.append(",\"\(name)\":\"")
      line.append(contentsOf: value)
      line.append("\"")
    }
    line.append("}\n")
    return line
  }
}
