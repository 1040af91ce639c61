import Backend
import Sodium

/// What pinctl stores of an enrolment: its token, and a byte for how far it has come.
struct Handle {
  enum Stage: UInt8 {
    /// No PIN is in force under such a one, so if the service does not know it, nothing is lost sight of.
    case unconfirmed
    case inService, inChip
  }

  let token: Key
  let stage: Stage

  var stored: SecretBytes {
    let bytes = SecretBytes(copying: token)
    bytes.append(stage.rawValue)
    return bytes
  }
}

extension Handle {
  init(_ stored: SecretBytes) throws {
    guard let token = Key(stored.dropLast()), let stage = stored.last.flatMap(Stage.init) else {
      throw BackendError(.lost, "Its enrolment names nothing in the system service.")
    }
    self.init(token: token, stage: stage)
  }
}
