import Coding
import Sodium

/// The owner's choice of what a finger may do, and the misses of `verify --fingerprint`.
package struct Fingerprint: Equatable, Sendable {
  package static let missLimit: Int = 5
  package static let off: Fingerprint = Fingerprint(isEnabled: false, misses: 0)

  package enum Outcome: Equatable {
    case match, miss, disabled, suspended
    /// No finger was compared, for the reason given.
    case noScan(String)
  }

  package var isEnabled: Bool
  package var misses: Int
  /// The enrolled fingers with which the owner let a finger unlock. Empty if it only answers yes or no.
  package var unlockingFingers: [String] = []
  /// Under the wallet key, so that only the owner can have turned it on. Empty while it is off.
  private var ownersTag: [UInt8] = []
  /// Version 1 of the enrolment had no tag, so there "on" may or may not be the owner's word.
  package private(set) var predatesTags: Bool = false

  package var isSuspended: Bool { misses >= Fingerprint.missLimit }

  package static func on(
    for enrolmentID: [UInt8], unlockingWith fingers: [String] = [], walletKey: Key
  )
    -> Fingerprint
  {
    let choice = Writer { writer in
      writer.fixed(enrolmentID)
      for finger in fingers { writer.text(finger) }
    }
    let tag = walletKey.derive("pinctl fingerprint").tag(for: Array(choice.bytes))
    return Fingerprint(isEnabled: true, misses: 0, unlockingFingers: fingers, ownersTag: tag)
  }

  /// The same choice, with no misses and with the tag for this enrolment.
  package func carried(to enrolmentID: [UInt8], walletKey: Key) -> Fingerprint {
    isEnabled ? .on(for: enrolmentID, unlockingWith: unlockingFingers, walletKey: walletKey) : .off
  }

  package func isOwnersChoice(in enrolmentID: [UInt8], walletKey: Key) -> Bool {
    Digest.areEqual(ownersTag, carried(to: enrolmentID, walletKey: walletKey).ownersTag)
  }

  /// `unlockingFingers`, or none if it was not the owner who chose them.
  package func ownersFingers(in enrolmentID: [UInt8], walletKey: Key) -> [String] {
    isEnabled && isOwnersChoice(in: enrolmentID, walletKey: walletKey) ? unlockingFingers : []
  }
}

extension Fingerprint {
  init(from reader: inout Reader, version: Int) throws {
    isEnabled = try reader.flag()
    misses = try reader.number(size: 1, in: 0...Fingerprint.missLimit)
    predatesTags = version >= 2 ? try reader.flag() : isEnabled
    ownersTag = version >= 2 ? Array(try reader.sized()) : []
    unlockingFingers = version >= 3 ? try reader.list { try $0.text() } : []
  }

  func write(to writer: Writer) {
    writer.flag(isEnabled)
    writer.number(misses, size: 1)
    writer.flag(predatesTags)
    writer.sized(ownersTag)
    writer.list(unlockingFingers, writer.text)
  }
}
