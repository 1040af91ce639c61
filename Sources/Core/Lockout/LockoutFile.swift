import Coding
import Sodium

/// The format of the data folder's `lockout`: one `OwnCount`, sealed for one enrolment.
package struct LockoutFile {
  package static let format: StoredFormat = StoredFormat(letter: "L", version: 2)

  private let key: Key

  package init(deviceKey: Key) { key = deviceKey.derive("pinctl lockout") }

  /// Another enrolment's file is malformed, since this key does not open it.
  package func decode(_ stored: SecretBytes) throws -> OwnCount {
    try LockoutFile.format.decode(stored) { reader, version in
      guard let plain = key.open(Array(try reader.sized())) else { throw FormatError.malformed }
      return try Reader.whole(plain[...]) { fields in
        let record = try FailureRecord(from: &fields)
        let (backendFailures, wipeTarget) = (try fields.number(), try fields.text())
        // Version 1 did not tell wrong PINs from unfinished attempts, so none counts towards a wipe.
        let wrongPins = version >= 2 ? try fields.number(in: 0...record.failures) : 0
        return OwnCount(
          record, backendFailures: backendFailures, wrongPins: wrongPins, wipeTarget: wipeTarget)
      }
    }
  }

  package func encode(_ ownCount: OwnCount) -> SecretBytes {
    let fields = Writer { writer in
      ownCount.record.write(to: writer)
      writer.number(ownCount.backendFailures)
      writer.text(ownCount.wipeTarget)
      writer.number(ownCount.wrongPins)
    }
    return LockoutFile.format.encode { $0.sized(key.seal(fields.bytes)) }
  }
}
