import Glibc

/// A system call that failed, with what it was meant to do.
package struct SystemError: Error {
  package let operation: String
  package let path: String
  package let code: Int32

  package init(_ operation: String, _ path: String, code: Int32 = errno) {
    self.operation = operation
    self.path = path
    self.code = code
  }

  var isMissing: Bool { code == ENOENT }
  /// Whether trying again is bound to fail, until someone changes the permissions or a mount.
  package var isRefusal: Bool { [EACCES, EPERM, EROFS, ENOENT].contains(code) }
  package var reason: String { String(cString: strerror(code)) }
  package var message: String { "Could not \(operation) \(path): \(reason)." }
}

/// Runs a call that returns -1 on failure, again if a signal interrupts it.
@discardableResult
package func systemCall<Result: BinaryInteger>(
  _ operation: String, _ path: String, _ call: () -> Result
) throws(SystemError) -> Result {
  while true {
    let result = call()
    if result >= 0 { return result }
    if errno != EINTR { throw SystemError(operation, path) }
  }
}
