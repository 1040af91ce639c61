import Coding
import Platform
import Sodium
import WalletFormats

/// Reads the enrolments in a wallet's state folder.
struct Enrolments {
  let folder: Folder
  let folderID: String

  func fileNames() throws -> [String] {
    try folder.names().filter { $0.hasSuffix(Enrolment.suffix) }
  }

  func read(_ fileName: String) -> ReadResult<Enrolment> {
    folder.read(fileName).decoded(Enrolment.init(stored:))
  }

  /// The one that `keys` names.
  func current(id: [UInt8]) throws -> Enrolment {
    let enrolment = try read(Enrolment.fileName(id: id)).require(
      ifMissing: WalletError.damaged(.enrolmentMissing),
      ifMalformed: WalletError.damaged(.enrolmentAltered))
    guard enrolment.folderID == folderID, !enrolment.isRetiring else {
      throw WalletError.damaged(.enrolmentMissing)
    }
    return enrolment
  }

  /// Those that are intact and belong here.
  func all(ifUnreadable: (SystemError) throws -> Void = { throw $0 }) throws -> [Enrolment] {
    try fileNames().compactMap { name in
      let result = read(name)
      if case .unreadable(let error) = result {
        try ifUnreadable(error)
        return nil
      }
      guard let enrolment = try result.valueUnlessLost() else { return nil }
      return belongsHere(enrolment, fileName: name) ? enrolment : nil
    }
  }

  /// False for a copy from another wallet's folder, or under another name.
  func belongsHere(_ enrolment: Enrolment, fileName: String) -> Bool {
    enrolment.folderID == folderID && enrolment.fileName == fileName
  }

  /// False only if every file is known to be a pending enrolment.
  func mayIncludeCommitted() throws -> Bool {
    try fileNames().count > all().count(where: \.isPending)
  }
}

/// Moves enrolments from phase to phase. Nothing else saves one.
struct EnrolmentStore {
  let folder: LockedFolder
  let enrolments: Enrolments

  /// New → pending. The handle is saved before the backend creates anything under it.
  func remember(_ handle: SecretBytes, in enrolment: inout Enrolment) throws {
    guard handle != enrolment.handle else { return }
    enrolment.handle = handle
    try save(enrolment)
  }

  /// Pending → live, once `keys` names it. Its predecessors and abandoned tries go to retiring
  /// first, so after a crash it is still pending and all of this is done again.
  func activate(_ enrolment: inout Enrolment) throws {
    // One that cannot be read now is still superseded when it can.
    for var other in try enrolments.all(ifUnreadable: { _ in })
    where other.isSuperseded(by: enrolment) {
      // Its token must never go to an address that the server has left.
      let hasMoved =
        enrolment.sharesBackend(with: other)
        && other.settings.value.backend != enrolment.settings.value.backend
      if hasMoved { other.settings = enrolment.settings }
      if hasMoved || !other.isRetiring {
        other.markRetiring()
        try save(other)
      }
    }
    enrolment.markLive()
    try save(enrolment)
  }

  /// Live → blocked, once the share is destroyed.
  func markBlocked(_ enrolment: inout Enrolment) throws {
    guard !enrolment.isBlocked else { return }
    enrolment.markBlocked()
    try save(enrolment)
  }

  /// Pending or retiring → gone, once the backend has let go of it.
  func forget(_ enrolment: Enrolment) throws { try folder.eraseWithLink(enrolment.fileName) }

  /// For a spare that was altered.
  func setSeedSlot(_ slot: SeedSlot, in enrolment: inout Enrolment) throws {
    guard slot != enrolment.seedSlot else { return }
    enrolment.seedSlot = slot
    try save(enrolment)
  }

  func setFingerprint(_ fingerprint: Fingerprint, in enrolment: inout Enrolment) throws {
    guard fingerprint != enrolment.fingerprint else { return }
    enrolment.fingerprint = fingerprint
    try save(enrolment)
  }

  private func save(_ enrolment: Enrolment) throws {
    try folder.replace(enrolment.fileName, with: enrolment.stored)
  }
}
