import Coding
import Sodium

/// This device's record of one PIN. Each PIN change makes a new one and retires the old.
struct Enrolment {
  static let format: StoredFormat = StoredFormat(letter: "E", version: 1)
  static let suffix: String = ".enrolment"
  static let idSize: Int = 16

  enum Phase: UInt8 {
    /// Written before the commit. It counts as committed only if `keys` names it.
    case pending
    case live
    case blocked
    /// Replaced. It opens nothing, and stays only until the backend has let go of it.
    case retiring
  }

  let seedSlot: SeedSlot
  let id: [UInt8]
  let settings: TaggedSettings
  /// The `Location.place` that it belongs to, so that a copy cannot retire the original.
  let place: String
  let deviceKey: Key
  var handle: SecretBytes = SecretBytes()
  var phase: Phase = .pending
  var fingerprint: Fingerprint

  init(seedSlot: SeedSlot, settings: TaggedSettings, place: String, fingerprint: Fingerprint) {
    self.seedSlot = seedSlot
    id = Random.bytes(Enrolment.idSize)
    self.settings = settings
    self.place = place
    deviceKey = .random()
    self.fingerprint = fingerprint
  }

  init(stored: SecretBytes) throws { self = try Enrolment.format.decode(stored, Enrolment.init) }

  private init(from reader: inout Reader) throws {
    seedSlot = try SeedSlot(from: &reader)
    id = try reader.fixed(Enrolment.idSize)
    settings = try TaggedSettings(from: &reader)
    place = try reader.text()
    deviceKey = try reader.key()
    handle = SecretBytes(try reader.sized())
    phase = try reader.choice()
    fingerprint = Fingerprint(
      isEnabled: try reader.flag(),
      misses: try reader.number(size: 1, in: 0...Fingerprint.missLimit))
  }

  var stored: SecretBytes {
    Enrolment.format.encode { writer in
      seedSlot.write(to: writer)
      writer.fixed(id)
      settings.write(to: writer)
      writer.text(place)
      writer.key(deviceKey)
      writer.sized(handle)
      writer.choice(phase)
      writer.flag(fingerprint.isEnabled)
      writer.number(fingerprint.misses, size: 1)
    }
  }

  var fileName: String { Enrolment.fileName(id: id) }

  static func fileName(id: [UInt8]) -> String { id.hex + suffix }
}
