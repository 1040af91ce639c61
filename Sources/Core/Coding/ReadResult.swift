import Platform
import Sodium

/// How reading a stored file went. Each failure calls for another response, so none is folded into
/// another.
package enum ReadResult<Value> {
  case missing
  /// The system refused or failed. The file itself may be intact.
  case unreadable(SystemError)
  /// It was read, and is cut off, altered or not pinctl's.
  case malformed
  /// Intact, and written by a later pinctl.
  case newer
  case value(Value)

  /// For a caller to whom all four failures mean the same.
  package var value: Value? {
    if case .value(let value) = self { value } else { nil }
  }

  package var isMissing: Bool {
    if case .missing = self { true } else { false }
  }

  /// Nil if the file is missing or malformed. An unreadable or newer file may be intact, so those
  /// throw, and nobody takes them for lost.
  package func valueUnlessLost() throws -> Value? {
    switch self {
    case .missing, .malformed: return nil
    case .unreadable(let error): throw error
    case .newer: throw FormatError.newer
    case .value(let value): return value
    }
  }

  /// Throws the caller's own errors for a missing and a malformed file.
  package func require(
    ifMissing: @autoclosure () throws -> any Error, ifMalformed: @autoclosure () -> any Error
  ) throws -> Value {
    if case .missing = self { throw try ifMissing() }
    guard let value = try valueUnlessLost() else { throw ifMalformed() }
    return value
  }

  /// `decode` throws `FormatError`.
  package func decoded<Decoded>(_ decode: (Value) throws -> Decoded) -> ReadResult<Decoded> {
    switch self {
    case .missing: return .missing
    case .unreadable(let error): return .unreadable(error)
    case .malformed: return .malformed
    case .newer: return .newer
    case .value(let value):
      do {
        return .value(try decode(value))
      } catch FormatError.newer {
        return .newer
      } catch {
        return .malformed
      }
    }
  }
}

extension Folder {
  /// A stored file's bytes. Anything but a regular file within the limit is malformed.
  package func read(_ name: String, limit: Int = 1 << 16) -> ReadResult<SecretBytes> {
    read(name) { try $0.readToEnd(limit: limit) }
  }

  /// The same, for a file that is not to be held whole. `take` gets a regular file.
  package func read<Value>(_ name: String, by take: (Descriptor) throws -> Value) -> ReadResult<
    Value
  > {
    do {
      guard let file = try open(name) else { return .missing }
      guard file.fileSize != nil else { return .malformed }
      return .value(try take(file))
    } catch let error as SystemError {
      return .unreadable(error)
    } catch FormatError.newer {
      return .newer
    } catch {
      return .malformed
    }
  }
}
