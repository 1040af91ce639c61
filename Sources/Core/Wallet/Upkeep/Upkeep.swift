import Backend
import Coding
import Platform
import Sodium
import WalletFormats

/// All that follows a right PIN or a commit, as one list. No step can refuse the PIN or undo the commit:
/// one that fails is a warning, and the next right PIN does what is left.
struct Upkeep: LockedJob {
  enum Occasion {
    case rightPin
    /// The commit will see to the enrolments, and may have options for them that this lacks.
    case rightPinBeforeCommit
    case commit
  }

  /// What only the command that commits can know.
  struct News {
    var isPhraseShown: Bool = false
    var restoredFrom: BackupFile?
    /// That of the new `secrets`, which spares reading a large file twice.
    var rulebook: Rulebook?
  }

  private typealias Step = (name: String, after: [Occasion], run: (inout Upkeep) throws -> Void)

  private static var steps: [Step] {
    let anyPin: [Occasion] = [.rightPin, .rightPinBeforeCommit]
    return [
      ("saving the fingerprint's state", anyPin, { try $0.reviewFingerprint() }),
      ("checking the seed slot", anyPin, { $0.reviewSeedSlot() }),
      ("checking the server's certificate file", anyPin, { try $0.reviewCertificate() }),
      ("noting that the phrase was checked", [.commit], { try $0.notePhrase() }),
      (BackupNotes.step, [.commit], { try $0.noteRestoredBackup() }),
      (
        LedgerWriter.step, [.commit],
        { try LedgerWriter(locked: $0.locked).adopt(walletKey: $0.walletKey) }
      ),
      (
        "carrying the day's spending over", [.commit],
        { try RulebookWriter(locked: $0.locked).settleStagedSpending(walletKey: $0.walletKey) }
      ),
      ("updating the wallet's files", anyPin + [.commit], { try $0.upgradeSecrets() }),
      (RulebookWriter.step, [.commit], { try $0.renewRulebook() }),
      (
        FingerReachWriter.step, [.rightPin],
        { try FingerReachWriter(locked: $0.locked).renew(in: $0.current, keys: $0.keys) }
      ),
      ("clearing staged files away", [.rightPin, .commit], { try $0.abandonStaged() }),
      (
        "noting the data folder's place", [.rightPin, .commit],
        { try PathHint.saveIfDue(in: $0.locked) }
      ),
      // It may commit anew, so no later step may go by `current`.
      ("retiring old enrolments", [.rightPin, .commit], { try $0.replaceEnrolments() }),
      ("asking for a backup", anyPin + [.commit], { $0.wallet.backUpSoon() }),
    ]
  }

  let locked: LockedWallet
  private(set) var current: WalletSnapshot
  /// The seed slot that the next commit is to keep.
  private(set) var seed: TaggedSlot
  private let keys: WalletKeys
  /// Nil after a commit.
  private let pin: HashedPin?
  private let news: News

  init(
    _ locked: LockedWallet, _ current: WalletSnapshot, keys: WalletKeys, pin: HashedPin? = nil,
    news: News = News()
  ) {
    self.locked = locked
    self.current = current
    self.keys = keys
    self.pin = pin
    self.news = news
    seed = TaggedSlot(
      doubted: current.keys, spare: current.enrolment.seedSlot, walletKey: keys.walletKey)
  }

  private var walletKey: Key { keys.walletKey }

  mutating func run(after occasion: Occasion) {
    for step in Upkeep.steps where step.after.contains(occasion) {
      do { try step.run(&self) } catch { wallet.warn(.unfinished(step: step.name, error)) }
    }
  }

  /// Clears the misses, and tells the owner of an "on" that is not known to be theirs.
  private mutating func reviewFingerprint() throws {
    let (fingerprint, id) = (current.enrolment.fingerprint, current.enrolment.id)
    var reviewed = fingerprint.carried(to: id, walletKey: walletKey)
    if fingerprint.isEnabled, !fingerprint.isOwnersChoice(in: id, walletKey: walletKey) {
      // Version 1 could only answer yes or no.
      let mayBeOwners = fingerprint.predatesTags && fingerprint.unlockingFingers.isEmpty
      if !mayBeOwners { reviewed = .off }
      wallet.warn(mayBeOwners ? .fingerprintUnconfirmed : .fingerprintPlanted)
    }
    try store.setFingerprint(reviewed, in: &current.enrolment)
  }

  private mutating func reviewSeedSlot() {
    seed = SeedSlotReview(locked: locked).run(in: &current, opened: keys)
  }

  private mutating func reviewCertificate() throws {
    let (known, backend) = (current.keys.certificateTag, current.settings.backend)
    let present = try backend.certificateTag(walletKey: walletKey)
    guard !present.isEmpty, present != known else { return }
    if !known.isEmpty { wallet.warn(.certificateChanged(path: backend.certificatePath)) }
    let updated = current.keys.with(seed, certificateTag: present, for: current.enrolment)
    try data.replace(DataFile.keys.name, with: updated.stored)
    current.keys = updated
  }

  private func notePhrase() throws {
    guard news.isPhraseShown else { return }
    try PhraseChecks.save(current.keys.seedSlot, at: wallet.clock.date, keys: keys, in: locked)
  }

  private func noteRestoredBackup() throws {
    guard let backup = news.restoredFrom else { return }
    let notes = BackupNotes(locked: locked)
    try notes.add(backup)
    guard let outline = try files.secretsOutline(.secrets).valueUnlessLost(),
      outline.firstChecksum != outline.checksum
    else { return }
    try notes.carryOver(from: backup.secretsChecksum, to: outline.checksum)
  }

  /// Brings `secrets` to today's format, and under the key that is in use. A file that does not open stays
  /// as it is, and whatever needs it will say why.
  private func upgradeSecrets() throws {
    let secrets: SecretsFile?
    do {
      guard let head = try files.secretsHead(),
        SecretsFile.isOfEarlierVersion(head: head)
          || SecretsFile.keySeal(head: head).map(keys.isInUse) == false
      else { return }
      secrets = try files.secrets(under: keys).valueUnlessLost()
    } catch  where pin != nil {
      // A check needs no secrets. After a commit the owner must hear that the old key still opens them.
      return
    }
    // While its seed slot is in doubt, only a new key is reason enough to rewrite it.
    guard let secrets,
      current.keys.slotTag?.vouches(for: secrets.seedSlot, walletKey: walletKey) == true
        || secrets.source.map({ !keys.isInUse($0.keySeal) }) == true
    else { return }
    try SecretsWriter(locked: locked).saveUnchanged(secrets, keys: keys)
  }

  /// A new enrolment has a new device key, and so needs a new copy.
  private func renewRulebook() throws {
    guard let rulebook = news.rulebook ?? files.secrets(under: keys).value?.rulebook else {
      return
    }
    try RulebookWriter(locked: locked).renew(rulebook, walletKey: walletKey)
  }

  /// While the enrolment is pending, they may be its own, which the next command installs.
  private func abandonStaged() throws {
    guard current.enrolment.isCommitted else { return }
    try Staging(locked: locked).abandon(beside: current.enrolment.seedSlot)
  }

  /// Retires those that the one in use has made needless, or replaces that if it is unsafe.
  private func replaceEnrolments() throws {
    guard current.enrolment.isCommitted,
      try current.enrolment.isUnsafe || files.enrolments.fileNames().count > 1
        || !locked.duplicateStates.isEmpty
    else { return }
    let hadUnsafe = try holdsUnsafeEnrolment()
    if current.enrolment.isUnsafe, let pin {
      // The same PIN and settings are committed again, so this is as crash-safe as a PIN change.
      let commit = Commit(
        pin: pin, settings: current.settings, replacing: current, keys: keys, seed: seed)
      do { try Committer(locked: locked).carryOut(commit) {} } catch {
        wallet.warn(.notUpgraded(error))
      }
    } else {
      try Retirement(locked: locked).retireLeftovers(beside: current.enrolment)
    }
    // A command that commits says so in its own words.
    if pin != nil, hadUnsafe, try !holdsUnsafeEnrolment() { wallet.warn(.upgraded) }
  }

  private func holdsUnsafeEnrolment() throws -> Bool {
    try files.enrolments.all(ifUnreadable: { _ in }).contains(where: \.isUnsafe)
  }
}
