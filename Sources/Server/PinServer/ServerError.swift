import Backend
import Coding
import Platform

package struct ServerError: Error {
  package let message: String
  package let exitStatus: Int32

  package init(_ message: String, exitStatus: Int32 = 74) {
    (self.message, self.exitStatus) = (message, exitStatus)
  }

  /// Words for any error. Of an unknown one only the type is named, since it could hold a secret.
  package static func cause(of error: any Error) -> String {
    switch error {
    case let error as ServerError: error.message
    case let error as SystemError: error.message
    case let error as BackendError: error.message
    case is FormatError: "A stored counter is unreadable."
    default: "It failed with \(type(of: error))."
    }
  }
}
