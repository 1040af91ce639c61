import CJSONReader

extension JSONValue {
  /// Nil unless the text is one JSON object or list.
  package init?(text: String) throws(Ambiguous) {
    let bytes = Array(text.utf8.dropFirst(text.unicodeScalars.first == "\u{feff}" ? 3 : 0))
    guard let first = bytes.first(where: { $0 > 0x20 }), "{[".utf8.contains(first) else {
      return nil
    }
    let builder = TreeBuilder()
    let reading = builder.read(bytes)
    if let ambiguity = builder.ambiguity { throw ambiguity }
    switch reading {
    case .hugeNumber: throw Ambiguous("a number has thousands of digits")
    case .loneSurrogate: throw Ambiguous("a string has half of a UTF-16 surrogate pair")
    case .broken: return nil
    case .whole:
      guard let root = builder.root else { return nil }
      self = root
    }
  }
}

/// Turns the parser's tokens into a tree.
private final class TreeBuilder {
  private struct Container {
    var items: [JSONValue] = []
    var fields: JSONObject = [:]
    /// In an object, the key of the next value.
    var key: JSONKey?
  }

  private(set) var root: JSONValue?
  private(set) var ambiguity: Ambiguous?
  private var open: [Container] = []
  private var valueCount: Int = 0

  func read(_ bytes: [UInt8]) -> JSONReading {
    json_read(bytes, bytes.count, Unmanaged.passUnretained(self).toOpaque()) {
      builder, token, start, size in
      let text = String(decoding: UnsafeRawBufferPointer(start: start, count: size), as: UTF8.self)
      return Unmanaged<TreeBuilder>.fromOpaque(builder).takeUnretainedValue().take(token, text)
    }
  }

  /// Returns whether the parser should go on, as do the functions that it calls.
  private func take(_ token: JSONToken, _ text: String) -> Bool {
    switch token {
    case .null: add(.null)
    case .flag: add(.flag(text == "true"))
    case .number: add(.number(text))
    case .string: add(.string(text))
    case .key: setKey(JSONKey(text))
    case .objectStart, .arrayStart: begin()
    case .objectEnd: add(.object(open.removeLast().fields))
    case .arrayEnd: add(.array(open.removeLast().items))
    }
  }

  private func add(_ value: JSONValue) -> Bool {
    valueCount += 1
    guard valueCount <= Limit.jsonValues else {
      return stop("it has more than \(Limit.jsonValues) values")
    }
    if open.isEmpty {
      root = value
    } else if let key = open[open.count - 1].key {
      open[open.count - 1].fields[key] = value
    } else {
      open[open.count - 1].items.append(value)
    }
    return true
  }

  private func setKey(_ key: JSONKey) -> Bool {
    guard open[open.count - 1].fields[key] == nil else { return stop("a key is repeated") }
    open[open.count - 1].key = key
    return true
  }

  private func begin() -> Bool {
    guard open.count < Limit.jsonDepth else {
      return stop("it is nested more than \(Limit.jsonDepth) deep")
    }
    open.append(Container())
    return true
  }

  private func stop(_ reason: String) -> Bool {
    ambiguity = Ambiguous(reason)
    return false
  }
}
