import Backend
import Coding
import Lockout
import Platform
import Sodium
import WalletFormats

/// What is left of a wallet's files. Recovery looks once, here, and decides from that.
struct RecoverySurvey {
  let keys: ReadResult<KeysFile>
  let secrets: ReadResult<SecretBytes>
  /// The intact ones that belong here.
  private(set) var enrolments: [Enrolment] = []
  /// The names that `secrets` was moved aside to, the latest first.
  private(set) var movedAsideSecrets: [String] = []
  /// The slots that the phrase may open, the likeliest first.
  private(set) var seedSlots: [SeedSlot] = []
  /// The other slots beside a whole wallet. One of them is the good one, if that of `keys` was altered.
  private(set) var spareSlots: [SeedSlot] = []
  /// The first of the wallet's files or folders that could not be read.
  private(set) var readFailure: SystemError?

  /// Throws only if a later pinctl wrote one of the files, since recovery would overwrite it.
  init(of files: WalletFiles) throws {
    let (data, state) = (files.location.data, files.location.state)
    let stored = DataFile.allCases.filter(\.isReplacedByReset).map {
      ($0, data.readStored($0.name))
    }
    let content = { (file: DataFile) in stored.first { $0.0 == file }?.1 ?? .missing }
    keys = content(.keys).decoded(KeysFile.init(stored:))
    secrets = content(.secrets)

    // The data folder's slots come first: a backup that was restored over a new wallet with the
    // same phrase is the one that is wanted.
    for (file, content) in stored {
      if file.isUnderWalletKey {
        try salvageSeedSlot(from: content, format: file.format)
      } else {
        try note(content, format: file.format)
      }
    }
    for name in listing(state.names) {
      if name.hasSuffix(FileBackend.suffix) {
        try note(state.read(name), format: Counter.format)
      } else if name.hasSuffix(Enrolment.suffix) {
        try addEnrolment(named: name, in: files.enrolments)
      }
    }
    movedAsideSecrets = listing { () throws(SystemError) in
      try data.movedAsideNames(of: DataFile.secrets.name)
    }
    if seedSlots.isEmpty {
      // An earlier reset that was cut short may have left the only slot in one of these.
      let movedAsideKeys = listing { () throws(SystemError) in
        try data.movedAsideNames(of: DataFile.keys.name)
      }
      for name in movedAsideKeys + movedAsideSecrets {
        try salvageSeedSlot(from: data.readStored(name), format: KeysFile.format)
      }
    }
    // A whole wallet answers to its own key alone.
    if let keys = keys.value, let current, keys.isAuthentic(under: current.deviceKey) {
      spareSlots = seedSlots.filter { $0 != keys.seedSlot }
      seedSlots = [keys.seedSlot]
    } else if let slot = secrets.decoded(SeedSlot.init(salvagedFrom:)).value,
      enrolments.contains(where: { $0.isCommitted && $0.seedSlot == slot }),
      keys.value.map({ files.isRotationUnfinished(to: $0.seedSlot) }) != true
    {
      // Only `keys` is amiss. It may be from before a rotation, which its slot must not undo.
      seedSlots = [slot]
    }
  }

  /// Whether the wallet may be recovered with the key that this slot has yielded.
  func accepts(_ slot: SeedSlot, walletKey: Key) -> Bool {
    seedSlots.contains(slot)
      || (spareSlots.contains(slot) && keys.value?.belongs(to: walletKey) == true)
  }

  /// The enrolment that `keys` names.
  var current: Enrolment? {
    enrolments.first { $0.id == keys.value?.enrolmentID && !$0.isRetiring }
  }

  /// This device's settings come before those of `keys`, which may be an old backup.
  func settings(authenticUnder walletKey: Key) -> Settings? {
    let copies: [TaggedSettings?] =
      [current?.settings] + enrolments.filter(\.isCommitted).map(\.settings)
      + [keys.value?.settings] + enrolments.map(\.settings)
    return copies.compactMap { $0 }.first { $0.isAuthentic(under: walletKey) }?.value
  }

  /// The other folder may be enough, so one that cannot be listed is only noted.
  private mutating func listing(_ list: () throws(SystemError) -> [String]) -> [String] {
    do {
      return try list()
    } catch {
      readFailure = readFailure ?? error
      return []
    }
  }

  private mutating func addEnrolment(named name: String, in all: Enrolments) throws {
    let stored = all.folder.read(name)
    try salvageSeedSlot(from: stored, format: Enrolment.format)
    if let enrolment = stored.decoded(Enrolment.init(stored:)).value,
      all.belongsHere(enrolment, fileName: name)
    {
      enrolments.append(enrolment)
    }
  }

  private mutating func salvageSeedSlot(from file: ReadResult<SecretBytes>, format: StoredFormat)
    throws
  {
    try note(file, format: format)
    if let slot = file.decoded(SeedSlot.init(salvagedFrom:)).value, !seedSlots.contains(slot) {
      seedSlots.append(slot)
    }
  }

  private mutating func note(_ file: ReadResult<SecretBytes>, format: StoredFormat) throws {
    if case .unreadable(let error) = file { readFailure = readFailure ?? error }
    if let stored = file.value, format.isNewer(stored) { throw FormatError.newer }
  }
}
