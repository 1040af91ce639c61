import CYajl

/// JSON with its numbers as they were written. Foundation's reader rounds large ones, and hides a
/// repeated key.
enum JSONValue {
  case null, flag
  case number(String)
  case string(String)
  case array([JSONValue])
  case object([String: JSONValue])

  static let depthLimit: Int = 64

  /// Nil unless the text is one JSON object.
  static func object(in text: String) throws(Ambiguous) -> [String: JSONValue]? {
    let bytes = Array(text.utf8.dropFirst(text.unicodeScalars.first == "\u{feff}" ? 3 : 0))
    guard bytes.first(where: { $0 > 0x20 }) == UInt8(ascii: "{") else { return nil }
    let builder = TreeBuilder()
    let isValid = builder.parse(bytes)
    if let ambiguity = builder.ambiguity { throw ambiguity }
    guard isValid, case .object(let fields) = builder.root else { return nil }
    return fields
  }
}

/// Turns yajl's events into a tree.
private final class TreeBuilder {
  private struct Container {
    var items: [JSONValue] = []
    var fields: [String: JSONValue] = [:]
    /// In an object, the key of the next value.
    var key: String?
  }

  private(set) var root: JSONValue?
  private(set) var ambiguity: Ambiguous?
  private var open: [Container] = []

  func parse(_ bytes: [UInt8]) -> Bool {
    var events = yajl_callbacks()
    events.yajl_null = { builder($0).add(.null) }
    events.yajl_boolean = { context, _ in builder(context).add(.flag) }
    events.yajl_number = { builder($0).add(.number(string($1, count: $2))) }
    events.yajl_string = { builder($0).add(.string(string($1, count: $2))) }
    events.yajl_map_key = { builder($0).setKey(string($1, count: $2)) }
    events.yajl_start_map = { builder($0).begin() }
    events.yajl_start_array = { builder($0).begin() }
    events.yajl_end_map = { builder($0).end { .object($0.fields) } }
    events.yajl_end_array = { builder($0).end { .array($0.items) } }
    return withUnsafePointer(to: events) { events in
      let parser = yajl_alloc(events, nil, Unmanaged.passUnretained(self).toOpaque())
      defer { yajl_free(parser) }
      return yajl_parse(parser, bytes, bytes.count) == yajl_status_ok
        && yajl_complete_parse(parser) == yajl_status_ok
    }
  }

  // Each of these returns 1 for yajl to go on, or 0 for it to stop.

  private func add(_ value: JSONValue) -> Int32 {
    if open.isEmpty {
      root = value
    } else if let key = open[open.count - 1].key {
      open[open.count - 1].fields[key] = value
    } else {
      open[open.count - 1].items.append(value)
    }
    return 1
  }

  private func setKey(_ key: String) -> Int32 {
    guard open[open.count - 1].fields[key] == nil else { return stop("a key is repeated") }
    open[open.count - 1].key = key
    return 1
  }

  private func begin() -> Int32 {
    guard open.count < JSONValue.depthLimit else {
      return stop("it is nested more than \(JSONValue.depthLimit) deep")
    }
    open.append(Container())
    return 1
  }

  private func end(_ value: (Container) -> JSONValue) -> Int32 { add(value(open.removeLast())) }

  private func stop(_ reason: String) -> Int32 {
    ambiguity = Ambiguous(reason)
    return 0
  }
}

private func builder(_ context: UnsafeMutableRawPointer?) -> TreeBuilder {
  guard let context else { preconditionFailure("yajl lost its context") }
  return Unmanaged<TreeBuilder>.fromOpaque(context).takeUnretainedValue()
}

private func string(_ start: UnsafeRawPointer?, count: Int) -> String {
  String(decoding: UnsafeRawBufferPointer(start: start, count: count), as: UTF8.self)
}
