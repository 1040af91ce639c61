/// pinctl's own count of failures. The backend keeps a second one, its `BackendCount`.
package struct OwnCount: Equatable, Sendable {
  package static let clear: OwnCount = OwnCount(.clear, backendFailures: 0)

  package let record: FailureRecord
  /// What the backend had counted when this was written. If it has moved on, this is an old copy.
  package let backendFailures: Int
  /// How many of the failures were compared and found wrong. The others were cut short, or counted
  /// elsewhere, and may have been the right PIN. Only a wallet that wipes keeps this up.
  package let wrongPins: Int
  /// During an attempt whose failure would wipe, the `Path.stamp` of `secrets`. Otherwise empty.
  package let wipeTarget: String

  package init(
    _ record: FailureRecord, backendFailures: Int, wrongPins: Int = 0, wipeTarget: String = ""
  ) {
    self.wrongPins = wrongPins
    self.record = record
    self.backendFailures = backendFailures
    self.wipeTarget = wipeTarget
  }

  package var failures: Int { record.failures }
}
