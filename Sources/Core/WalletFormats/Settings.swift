import Backend
import Coding
import Lockout
import Pin
import PinHasher
import Sodium

package struct Settings: Equatable, Sendable {
  package var policy: Policy = .wallet
  package var wipesAtLimit: Bool = false
  package var cost: HashCost = .standard
  package var pinKind: PinKind = .digits
  package var backend: BackendSettings = BackendSettings(kind: .file)

  /// Whether a copy of pinctl's folders gives the PIN away, however good a one it is.
  package var fallsToACopy: Bool { pinKind == .digits && backend.kind.abilities.liesInOwnFolders }

  package init() {}

  package init(from reader: inout Reader) throws {
    policy = try Policy(from: &reader)
    wipesAtLimit = try reader.flag()
    cost = HashCost(
      mebibytes: try reader.number(in: HashCost.memoryRange),
      passes: try reader.number(in: HashCost.passesRange))
    pinKind = try reader.choice()
    backend = try BackendSettings(from: &reader)
  }

  package func write(to writer: Writer) {
    policy.write(to: writer)
    writer.flag(wipesAtLimit)
    writer.number(cost.mebibytes)
    writer.number(cost.passes)
    writer.choice(pinKind)
    backend.write(to: writer)
  }
}

/// Settings with a tag under the wallet key. Recovery has no device key to go by, and planted
/// settings could lower the hash cost or name a TCTI that runs a command.
package struct TaggedSettings {
  package let value: Settings
  private let tagged: TaggedBytes

  package init(_ value: Settings, walletKey: Key) {
    self.value = value
    tagged = TaggedBytes(Writer(value.write), under: TaggedSettings.tagKey(from: walletKey))
  }

  init(from reader: inout Reader) throws {
    let start = reader
    value = try Settings(from: &reader)
    tagged = try TaggedBytes(readSince: start, tagFrom: &reader)
  }

  func write(to writer: Writer) { tagged.write(to: writer) }

  package func isAuthentic(under walletKey: Key) -> Bool {
    tagged.isAuthentic(under: TaggedSettings.tagKey(from: walletKey))
  }

  private static func tagKey(from walletKey: Key) -> Key { walletKey.derive("pinctl settings") }
}
