import CYajl

/// A value to print. Nil is null.
package enum JSON: Sendable {
  case text(String?)
  case number(Int?)
  case flag(Bool?)
  case list([JSON])
  case object([String: JSON])

  /// On one line, with the keys in order.
  package func encoded() -> String {
    let generator = yajl_gen_alloc(nil)
    defer { yajl_gen_free(generator) }
    write(to: generator)
    var (start, count): (UnsafePointer<UInt8>?, Int) = (nil, 0)
    yajl_gen_get_buf(generator, &start, &count)
    return String(decoding: UnsafeBufferPointer(start: start, count: count), as: UTF8.self)
  }

  /// The generator fails only on a misplaced token or at great depth, and neither can arise here.
  private func write(to generator: yajl_gen?) {
    switch self {
    case .text(nil), .number(nil), .flag(nil): yajl_gen_null(generator)
    case .text(let text?): yajl_gen_string(generator, text, text.utf8.count)
    case .number(let number?): yajl_gen_integer(generator, Int64(number))
    case .flag(let flag?): yajl_gen_bool(generator, flag ? 1 : 0)
    case .list(let values):
      yajl_gen_array_open(generator)
      for value in values { value.write(to: generator) }
      yajl_gen_array_close(generator)
    case .object(let fields):
      yajl_gen_map_open(generator)
      for name in fields.keys.sorted() {
        JSON.text(name).write(to: generator)
        fields[name]?.write(to: generator)
      }
      yajl_gen_map_close(generator)
    }
  }
}
