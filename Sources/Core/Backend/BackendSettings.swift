import Coding

package enum BackendKind: UInt8, CaseIterable, Sendable {
  case file, keyring, tpm, server, system

  package var name: String {
    switch self {
    case .file: "file"
    case .keyring: "keyring"
    case .tpm: "tpm"
    case .server: "server"
    case .system: "system"
    }
  }

  /// Empty if it has none.
  package var usualAddress: String {
    switch self {
    case .tpm: "device:" + BackendSettings.tpmDevice
    case .system: "/run/pinctl/socket"
    case .file, .keyring, .server: ""
    }
  }

  /// The same as `protection`, for one enrolment, which an earlier version may have made.
  package func protection(isUnsafe: Bool, usesDeviceKey: Bool, isInChip: Bool = false) -> String {
    if self == .system, isInChip {
      return
        "The system service holds even code that runs as you to the limit and the waits, and its TPM "
        + "leaves a stolen disk nothing to guess at. It does not stop root, or code that watches you type."
    }
    if isUnsafe {
      return
        "This wallet was enrolled with an old kind of TPM index. While that exists, it does not stop "
        + "code that runs as you from testing PINs offline. The next right PIN, or a block, removes it."
    }
    guard self == .server, !usesDeviceKey else { return protection }
    return
      "The server holds even code that runs as you to the limit and the waits, but does not stop "
      + "code that watches you type or someone with both its database and your data folder. After "
      + "'pinctl set-pin' they would need your state folder too."
  }

  /// What this backend does and does not stop, in one sentence.
  package var protection: String {
    switch self {
    case .file:
      "The file backend stops guessing through pinctl, but not someone who copies or restores both "
        + "of its folders or runs code as you."
    case .keyring:
      "The keyring backend stops someone who copies or restores pinctl's folders, but not someone "
        + "who copies your whole home or runs code as you."
    case .tpm:
      "The TPM holds even code that runs as you to the limit, but not to the waits, and does not "
        + "stop code that watches you type."
    case .server:
      "The server holds even code that runs as you to the limit and the waits, but does not stop "
        + "code that watches you type or someone with both its database and your two folders."
    case .system:
      "The system service holds even code that runs as you to the limit and the waits. It does not stop "
        + "root or code that watches you type, nor without a TPM a stolen disk or a backup of the whole system."
    }
  }
}

/// Which backend, and how to reach it. Empty text means "not set".
package struct BackendSettings: Equatable, Sendable {
  package static let tpmDevice: String = "/dev/tpmrm0"

  package var kind: BackendKind
  /// The TCTI, the server's address, or the system service's socket.
  package var address: String = ""
  package var certificatePath: String = ""
  package var ownerPasswordPath: String = ""

  package init(kind: BackendKind, address: String? = nil) {
    self.kind = kind
    self.address = address ?? kind.usualAddress
  }

  /// Whether both name the same keyring, TPM or server.
  package func isSamePlace(as other: BackendSettings) -> Bool {
    kind == other.kind && address == other.address
  }

  package init(from reader: inout Reader) throws {
    kind = try reader.choice()
    address = try reader.text()
    certificatePath = try reader.text()
    ownerPasswordPath = try reader.text()
  }

  package func write(to writer: Writer) {
    writer.choice(kind)
    for text in [address, certificatePath, ownerPasswordPath] { writer.text(text) }
  }
}
