import Coding
import Platform
import Sodium

/// Where an enrolment is in its life. Only this file can look inside a phase or make one, so every
/// transition is a method of `EnrolmentStore`. docs/architecture.md has the picture.
struct EnrolmentPhase {
  fileprivate enum Stage: UInt8 {
    /// Written before the commit. It is in use only if `keys` names it.
    case pending
    case live
    /// The limit was reached, and the backend has given up the share.
    case blocked
    /// Replaced. It opens nothing, and stays only until the backend has let go of it.
    case retiring
  }

  fileprivate var stage: Stage = .pending

  /// Every enrolment starts as pending.
  init() {}
  init(from reader: inout Reader) throws { stage = try reader.choice() }

  func write(to writer: Writer) { writer.choice(stage) }
}

extension Enrolment {
  var isPending: Bool { phase.stage == .pending }
  var isBlocked: Bool { phase.stage == .blocked }
  var isRetiring: Bool { phase.stage == .retiring }
  /// Whether its commit finished, and no later one has replaced it.
  var isCommitted: Bool { phase.stage == .live || phase.stage == .blocked }

  /// Whether this has no use once `current` is in force. Another wallet that had this name keeps its
  /// enrolment, which may hold its only seed slot.
  func isSuperseded(by current: Enrolment) -> Bool {
    id != current.id
      && (id == current.predecessorID || !isCommitted || seedSlot == current.seedSlot)
  }
}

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

/// Moves enrolments from phase to phase.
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
      if hasMoved || !other.isRetiring { try move(&other, to: .retiring) }
    }
    try move(&enrolment, to: .live)
  }

  /// Live → blocked, once the share is destroyed.
  func markBlocked(_ enrolment: inout Enrolment) throws {
    if !enrolment.isBlocked { try move(&enrolment, to: .blocked) }
  }

  /// Pending or retiring → gone, once the backend has let go of it.
  func forget(_ enrolment: Enrolment) throws { try folder.eraseWithLink(enrolment.fileName) }

  /// The one change that leaves the phase as it is.
  func setFingerprint(_ fingerprint: Fingerprint, in enrolment: inout Enrolment) throws {
    guard fingerprint != enrolment.fingerprint else { return }
    enrolment.fingerprint = fingerprint
    try save(enrolment)
  }

  private func move(_ enrolment: inout Enrolment, to stage: EnrolmentPhase.Stage) throws {
    enrolment.phase.stage = stage
    try save(enrolment)
  }

  private func save(_ enrolment: Enrolment) throws {
    try folder.replace(enrolment.fileName, with: enrolment.stored)
  }
}
