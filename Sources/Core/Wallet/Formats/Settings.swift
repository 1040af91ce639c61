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

  package init() {}

  init(from reader: inout Reader) throws {
    policy = try Policy(from: &reader)
    wipesAtLimit = try reader.flag()
    cost = HashCost(
      mebibytes: try reader.number(in: HashCost.memoryRange),
      passes: try reader.number(in: HashCost.passesRange))
    pinKind = try reader.choice()
    backend = try BackendSettings(from: &reader)
  }

  func write(to writer: Writer) {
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
struct TaggedSettings {
  let value: Settings
  private let tag: [UInt8]

  init(_ value: Settings, walletKey: Key) {
    self.value = value
    tag = walletKey.derive("pinctl settings").tag(for: Array(Writer(value.write).bytes))
  }

  init(from reader: inout Reader) throws {
    value = try Settings(from: &reader)
    tag = try reader.fixed(Digest.size)
  }

  func write(to writer: Writer) {
    value.write(to: writer)
    writer.fixed(tag)
  }

  func isAuthentic(under walletKey: Key) -> Bool {
    Digest.areEqual(tag, TaggedSettings(value, walletKey: walletKey).tag)
  }
}
