# shellcheck shell=bash
# The breaks that Scripts/mutate.sh makes, in the order of the claims in docs/security.md.
# mutant NAME TEST SED_SCRIPT FILE...

# Every guess is counted.
mutant "no waits" everyCommandCountsAndWaits \
  's/guard failures >= delayAfter/guard failures >= delayAfter + 1000/' Core/Lockout/Policy.swift
mutant "no lock" sixtyFourAtOnceGetThreeChecks \
  's/flock\(file.number, .*LOCK_NB\)/Int32(0)/' Core/Platform/FileLock.swift
# Both pinctl and the backend count first, so it takes edits to both to answer an uncounted guess.
mutant "compare before counting" anUncountedGuessLooksTheSameRightOrWrong '
  /if let ownCount = decision.ownCount \{ try counts.save/ s/decision.ownCount/&, ownCount == .clear/
  s/^    case .wrong:/& try counts.save(counted ?? before, of: current)/
  s/(countAttempt.*) save: store/\1 save: { _ in }/
  s/return (try attempt.compare.*) save: store\)/let verdict = \1 save: { _ in }); if case .wrong = verdict { try store(counter) }; return verdict/
' Core/Wallet/Check/PinCheck.swift Core/Backend/CountingBackend.swift
mutant "the date as clock" theDateDoesNotMoveAWait 's/CLOCK_BOOTTIME/CLOCK_REALTIME/' Core/Platform/Clock.swift
mutant "a lost lockout starts from zero" theCodeAgreesWithTheModelAtEveryStep \
  's/max\(stored\?.failures \?\? 0, backendFailures\)/stored?.failures ?? 0/' Core/Lockout/LockoutRules.swift
mutant "the backend saves no count" restoringBothFoldersGivesExactlyTheLimit \
  's/(let store: Counter.Save =).*/\1 { _ in }/' Core/Backend/CountingBackend.swift
mutant "no checksum" survivesEveryFlippedByteAndEveryCut \
  '/&& Digest.blake2b/d' Core/Coding/StoredFormat.swift
mutant "the owner may write the index" theOwnerCannotRewriteOrRedefineTheIndex \
  's/common \| TPMA_NV_OWNERREAD/& | TPMA_NV_OWNERWRITE/' Helpers/pinctl-backend-tpm/PinIndex.swift
mutant "the server keeps no waits" neitherTheClientsFilesNorItsClockGainAGuess \
  's/wait: record.wait\(under: policy, at: now\)/wait: 0/' Core/Backend/Counter.swift
mutant "file is the default" withNoOptionACopyOfTheHomeGainsNoGuess \
  '/if isSystemUsual/d' CLI/Commands/Enrolling/DefaultBackend.swift
mutant "anyone may listen" aSocketThatRootDidNotMakeGetsNothing \
  's/peerUser == 0/peerUser != nil/' Core/SystemProtocol/SystemConnection.swift
mutant "all users share their tokens" anotherUserCannotTellAnEnrolmentFromNone \
  's/system user \\\(user\)/system user/' Server/PinServer/System/Caller.swift
mutant "the service saves no count" fiftyUsersAtOnceAndAKillLeaveNoAnsweredGuessUncounted \
  's/try store.save\(counter, in: &enrolment\)/if counter.holdsShare { return }; &/' Server/PinServer/System/SystemService.swift
mutant "the service keeps the chip's share too" onlyWithATPMAStolenDiskAllowsNoGuessing \
  's/inChip == nil \? Counter/inChip?.row != 0 ? Counter/; s/^      inChip == nil$/      inChip?.row != 0/' Server/PinServer/System/SystemService.swift
mutant "a PIN change may leave the chip" aWalletLeavesTheChipOnlyByAReset \
  '/guard !needsChip/d' Server/PinServer/System/SystemService.swift
mutant "a script's first secret goes anywhere" aScriptsFirstSecretIsRefusedUnlessItInsists \
  's/fallsToACopy, !allowsWeakPlace/fallsToACopy, allowsWeakPlace, !allowsWeakPlace/' CLI/Commands/Subcommands/Secret.swift

# The owner does not pay for a fault.
mutant "files are written in place" everyFaultLeavesTheOwnerAWayIn \
  's/let tempFile = StrayName.tempFilePath\(for: path\)/let tempFile = path/' Core/Platform/LockedFolder.swift
mutant "no fsync before the rename" aFileIsWrittenSavedAndRenamedAndThenItsFolderIsSaved \
  '/try file.synchronize\(\)/d' Core/Platform/LockedFolder.swift
mutant "interrupts act at once" aSignalWaitsUntilTheAttemptIsSettled \
  's/Interrupts.deferred\(during: steps\)/steps()/' Core/Wallet/LockedWallet.swift
mutant "any failure counts towards a wipe" unfinishedAttemptsBlockAndNeverWipe \
  's/ownCount.wrongPins == policy.limit - 1/ownCount.failures >= policy.limit - 1/' Core/Lockout/LockoutRules.swift
mutant "a reset overlooks what was staged" aCopyTakenAtAnyPointOpensElsewhere \
  's/let hadStaged = .*/let hadStaged = false/' Core/Wallet/Reset/Reset.swift
mutant "any backup of this wallet is replaced" cronNeverReplacesTheLastCopyOfWipedSecrets \
  's/guard rule != .anything else/guard rule != .anything, old.seedSlot != new.seedSlot else/' Core/Wallet/Backup/Backups.swift
mutant "the backup from before a rotation is replaced" theCodeAgreesWithTheModelAtEveryStep \
  's/let kept = try folder.keep.*/let kept = name/' Core/Wallet/Backup/Backups.swift
mutant "a piped phrase counts as kept" aPhraseThatWentToAPipeGuardsNoSecret \
  's/\? .mayBeLost : .inAFile/? .inAFile : .inAFile/' CLI/Commands/Enrolling/NewPhrase.swift
mutant "undo drops the present value" undoReachesEachValueAndLosesNone \
  's/if let displaced \{ earlier.append.*/_ = displaced/' Core/WalletFormats/StoredSecret.swift
mutant "an automatic backup makes a file" aDriveThatIsAwayWarnsAndCatchesUp \
  's/replacing: .earlierBackupOnly/replacing: .earlierBackupOrNothing/' CLI/Commands/Subcommands/Backup.swift
mutant "any empty wallet is unused" aWalletThatWasUsedIsNeverReplaced \
  's/isEmpty && !kinds.contains\(where: uses.contains\)/isEmpty \&\& !uses.isEmpty/' Core/Wallet/Restore/Restoration.swift
mutant "drafts stay" aKilledRotationNeverKeepsTheRoomThatTheOwnerNeeds \
  '/Leftovers\(locked: locked\).clear/d' Core/Wallet/Wallet.swift
mutant "any marked copy is earlier" mondayNeverReplacesTuesday \
  's/!new.marks.contains\(mark\)/mark.isEmpty/' Server/PinServer/CopyRecord.swift
mutant "an unknown token is gone" aResetKeepsTheEnrolmentUntilItCanBeRetired \
  's/reply.isGone == true \|\| !isConfirmed/reply.isGone != nil/' Helpers/pinctl-backend-server/ServerBackend.swift
mutant "no cap on connections" silentAndSlowCallersHoldUpNobodyElse \
  's/connectionsPerOwner: Int = 8/&00/' Server/PinServer/System/Reception.swift
mutant "every file is taken for pinctl's" destroyLeavesThemAndSaysSo \
  's/\{ DataFile\(rawValue: .0\) != nil \}/{ _ in true }/' Core/Wallet/Storage/Ownership.swift

# Some tampering shows afterwards, and secrets stay hidden.
mutant "settings go unchecked" theRightPinNoticesAlteredSettingsAndThePhraseRecovers \
  's/guard current.isAuthentic\(underWalletKey: keys.walletKey\)/guard true/' Core/Wallet/Check/PinCheck.swift
mutant "a certificate changes in silence" aCertificateThatChangedInPlaceWorksAndIsToldOfOnce \
  '/warn\(.certificateChanged/d' Core/Wallet/Upkeep/Upkeep.swift
mutant "a bad slot gets a new tag" withNoSpareTheRightPinWorksAndWarnsUntilARotation \
  's/^      return doubted/      return TaggedSlot(vouchingFor: keys.seedSlot, walletKey: walletKey)/' Core/Wallet/Upkeep/SeedSlotReview.swift
# A value's digest binds it, and so does a key of its own.
mutant "values are not bound" anOlderValueCannotBeSplicedIn \
  's/guard Digest.blake2b\(sealed\) == digest,/guard/; s/let key = Key.random\(\)/let key = Key { _ in }/' \
  Core/WalletFormats/{StoredSecret,SecretsFile}.swift
mutant "no device key in the PIN's keys" aServersDatabaseAndTheDataFolderAllowNoGuessing \
  's/, with: deviceKey//' Core/WalletFormats/HashedPin.swift
mutant "any stored cost is hashed" aStoredCostPastTheLimitIsNeverHashed \
  's/number\(in: HashCost.\w+\)/number()/' Core/WalletFormats/Settings.swift
mutant "the old enrolment stays in its backend" aCommitRetiresItsPredecessorWhateverThatSays \
  '/\.retire\(other.handle\)/d' Core/Wallet/Enrolments/Retirement.swift
mutant "siblings stay" noSiblingStaysOnTheServer \
  '/try retireSiblings\(ofLast: other\)/d' Core/Wallet/Enrolments/Retirement.swift
mutant "a new PIN keeps the secrets key" aNewPinCutsOffOldCopies \
  's/= \[.random\(\)\] \+ earlier/= [earlier.first ?? .random()] + earlier/' Core/WalletFormats/WalletKeys.swift
mutant "rotate keeps the wallet key" anOldCopyOpensNothingNew \
  's/(let \(walletKey, salt\) = \()Key.random\(\)/\1Key(Digest.blake2b([0])) ?? .random()/' Core/WalletFormats/SeedSlot.swift
mutant "a backup holds the PIN slot" needsNoBackendAndHoldsNothingOfThePin \
  's/secrets: secrets\[...\]\)/secrets: SecretBytes(Array(secrets) + keys.pinSlot)[...])/' Core/Wallet/Backup/Backups.swift
mutant "values keep their lengths" aBackupTellsNoLengthAndNoTime \
  's/paddingBlock: Int = 256/paddingBlock: Int = 16/' Core/WalletFormats/StoredSecret.swift
mutant "zxcvbn has no say" refusesCommonPasscodesAndTheirVariations \
  's/leastBits: Double = 24/leastBits: Double = 0/' Core/Pin/PasscodeStrength.swift
mutant "unrecorded failures are not added" failuresOutliveADeletedRecord \
  '/for _ in openFailures..<failures/d' Core/WalletFormats/History.swift
mutant "freed pages are not wiped" holdsNeitherPinNorPhraseAfterwards \
  '/sodium_memzero\(pointer, extent\)/d' Core/Sodium/SecretBytes.swift
mutant "libtss2 may log" libtss2KeepsNoTrace '/"TSS2_LOG"/d' Core/Platform/DebugSwitches.swift
mutant "the phrase is erased from the corner" thePhraseLeavesNothingInGNUScreen \
  's/(let erase: String = ).*/\1"\\r\\u{1b}[J"/' CLI/Terminal/Terminal.swift
mutant "a secret is printed to the terminal" whatIsShownLeavesNothingInTheScrollback \
  's/(standardOutput.isTerminal && )!wantsJSON \?/\1wantsJSON ?/' CLI/Commands/Output/Printer.swift
mutant "an arrow is dropped" aKeyThatWasNotActedOnCostsNoAttempt \
  's/(case .left, .otherEdit:) if.*/\1 break/' CLI/Terminal/Prompts.swift
mutant "the pad shows the digits" drawsTheSameWhicheverDigitsAreTyped \
  's/\? "●"/? String(digits[\x240])/' CLI/Terminal/PinPad.swift
mutant "a failed write goes unnoticed" whatTheTerminalDidNotShowIsNeverApproved \
  '/if let writeFailure/d' CLI/Terminal/Terminal.swift

# The PIN approves what was shown.
mutant "any kind is expected" expectRefusesAnotherKindBeforeAPinIsRead \
  '/try requireKind/d' Core/Rules/Judge.swift
mutant "hexadecimal is mere text" aTransactionThatIsNotDecodedIsNoHarmlessText \
  's/ \?\? hexadecimal\(in: bytes\)//' Core/Transaction/Text/Stowaway.swift
mutant "any derived address will do" randomMultisigsGiveTheSameAddressesAndOnlyTrueChange \
  's/derived\[address\] == script/derived[address] != nil/' Core/Transaction/Account/ChangeChecker.swift
mutant "a batch's calls have no warnings" aCallGetsTheSameWordsAndWarningsWhereverItIs \
  's/if !cautions.contains\(caution\)/&, depth < 2/' Core/Transaction/Ethereum/Calls/Reading.swift
mutant "unsigned fields pass" whatIsNotSignedAsItStandsIsAmbiguous \
  's/object.count == members.count/object.count >= members.count/' Core/Transaction/Ethereum/Messages/MessageTypes.swift
mutant "a list goes before the built-in tokens" aTokenListCannotRenameABuiltInTokenOrPassForOne \
  's/(TokenList.builtIn\[place\]) \?\? (listed\[place\])/\2 ?? \1/' Core/Transaction/Ethereum/TokenList.swift
mutant "a message of 32 bytes is signed" itInventsNothingAndSignsNoBareHash \
  's/bytes.count != BigNumber.wordSize/bytes.count != 0/' Core/Transaction/Ethereum/Signing/Signable.swift

# Signers keep to the owner's rules.
mutant "a fee is no amount" theJudgeDecidesAsItsTableSays \
  's/outflow.parts.compactMap/outflow.parts.filter { \x240.action != .fee }.compactMap/' Core/Rules/SpendingLimits.swift
mutant "a script is asked" aWarningStopsAScriptUntilTheNamedLineAllowsIt \
  's/return .ask\(about: open, (.*)\)/return .goOn(\1)/; s/ \|\| !hasPerson//' Core/Rules/Judge.swift
mutant "any warning can be allowed under a rule" noAllowPassesWhatHidesTheAmountUnderARule \
  's/guard blinding.isEmpty/guard blinding.count < 99/' Core/Rules/Judge.swift
mutant "a stale copy is no payees" payeesThatCannotBeReadAreNeverNone \
  's/hasRulebook \? nil :/hasRulebook ? Rulebook() :/' Core/Wallet/Rulebook/Rulebooks.swift
mutant "the mask forgets the last write" theMaskCoversTheSecretHoweverItIsCut \
  's/else if !isEnd/else if !isEnd, width > 99/' CLI/Commands/Signing/SecretMask.swift
mutant "only the copy knows of a lock" aBoundSecretGoesOnlyToItsSignerWhateverIsDeleted \
  's/refusal\(toRelease: names\)/refusal(toRelease: [])/' Core/Wallet/Gate/Gate.swift
mutant "a new payee takes no phrase" whatWouldSetOrLoosenALockTakesThePhrase \
  's/return before.rules.paysOnlyPayees/return !before.rules.paysOnlyPayees/' Core/Rules/Locks.swift
mutant "the copy is trusted" nothingButThePhraseGetsPastALockOrADailyLimit \
  's/(guard let signer = )secrets(.rulebook)/\1consent\2/; s/(consent.rulebook.stored == )rulebook/\1consent.rulebook/' Core/Wallet/Gate/Gate.swift
mutant "a lost record is an empty one" aLostRecordCountsAsUsedAndALostCopyIsRenewed \
  's/exhausting: limited/exhausting: []/' Core/Wallet/Rulebook/RulebookWriter.swift
mutant "a signer gets the caller's variables" aSignerTakesNothingFromItsCaller \
  's/environment: variables/environment: Process.environmentEntries + variables/' CLI/Commands/Signing/SignerProcess.swift
mutant "all events share one room" whatNeedsNoPinPushesOutNothingThatDoes \
  's/ where other.kind.takesOwner == event.kind.takesOwner//' Core/WalletFormats/History.swift

# The ledger, and what counts.
mutant "all that hang together count once" noSetCountsLessThanCouldBePaid \
  's/filter \{ !first.exclusion.excludes.*/filter { _ in false }/' Core/Rules/Dearest.swift
mutant "a cut between rows goes unseen" aCutIsReportedEvenAfterMorePayments \
  's/max\(end \?\? 0, /max(0, /' Core/WalletFormats/Ledger/Ledger.swift
mutant "a backup drops rows" aBackupKeepsTheRowsThatItsWalletHasLost \
  '/^    payments = all/d' Core/Wallet/Backup/Backups.swift
mutant "an allowed call on any chain" theJudgeDecidesAsItsTableSays \
  's/..\.chainID == chain.id && //' Core/Transaction/Ethereum/Calls/Call.swift

# Windows, the early hash and fingers.
mutant "a finger reaches a signer's secret" theShareOpensOnlyWhatHasNoSigner \
  's/, secrets.rulebook\[signer: secret.name\] == nil//' Core/WalletFormats/FingerReach.swift
mutant "a miss is a match" neitherAFakedFprintdNorAnotherFingerReleasesAnything \
  's/guard message == .match else/guard message.isLast else/' Server/PinServer/System/SystemService.swift
mutant "misses are not counted" thePinComesBack 's/misses \+= 1/misses += 0/' Server/PinServer/System/FingerShares.swift
mutant "any list of fingers will do" aNewFingerUnlocksNothingUntilTheOwnerSaysSo \
  's/held.fingers != fingers/fingers.isEmpty/' Server/PinServer/System/FingerShares.swift
mutant "a scan needs no seat" withoutASeatOrAReaderThePinIsLeftAndAScriptStartsNoScan \
  's/nil\) <= 0/nil) < -999/' Helpers/pinctl-fingerprint/FingerprintReader.swift
mutant "any early hash will do" onlyWhatEnterSubmitsIsChecked \
  's/hashed == pin && //; s/guard let \(hashed, work\)/guard let (_, work)/' Core/Wallet/Check/EarlyHash.swift
mutant "a cancel is an empty answer" aCancelATimeOutOrACrashCostsNoAttempt \
  's/^        throw Pinentry.failure\(in: line\)/return SecretBytes("000000".utf8)/' CLI/Desktop/Pinentry.swift
mutant "a name may end its line" itSaysWhoAsksForWhatAndOffersNoStore 's/"%": "%25", //' CLI/Desktop/Pinentry.swift
mutant "the clipboard is never cleared" itIsThereAndInNoArgumentAndThenGone 's/cmp -s/false/' CLI/Desktop/Clipboard.swift
