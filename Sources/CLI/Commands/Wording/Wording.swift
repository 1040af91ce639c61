import Backend
import Coding
import CommandLineKit
import Desktop
import Pin
import PinHasher
import PlainText
import Platform
import Rules
import SeedPhrase
import Sodium
import Terminal
import Wallet
import WalletFormats

/// Errors are data in the modules below. Here they become a fact and a next step.
struct Wording {
  let wallets: WalletChoice

  /// A command to suggest, for the wallet at hand.
  func command(_ name: String) -> String {
    let wallet = wallets.isNamed ? wallets.name.map { " --wallet " + $0 } : nil
    return "'pinctl \(name)\(wallet ?? "")'"
  }

  func describe(_ error: any Error) -> Report {
    switch error {
    case let error as WalletError:
      describe(wallet: error).marked(isInForce: error.leavesCommitInForce)
    case let report as Report: report
    case let failure as SecretsFile.Failure: describe(secrets: failure)
    case let failure as Rulebook.Failure: describe(failure)
    case let refusal as SignerRefusal: describe(refusal)
    case let flaw as BackupFile.Flaw: describe(flaw)
    case let error as UsageError: Report(.usage, error.message, condition: .unknown)
    case let error as BackendError: describe(backend: error)
    case let error as PinError:
      Report(
        because: .malformedPin, error.message,
        hint: "Nothing was counted. Give it on one line, at the prompt or with --pin-file.")
    case let error as PhraseError: describe(phrase: error)
    case let error as SystemError:
      Report(.ioError, error.message, hint: "Check the disk and the permissions, and try again.")
    case let error as FileLock.HolderStopped:
      Report(
        because: .walletBusy, "Process \(error.processID) is using the wallet, and is stopped.",
        hint: "Let it go on with 'fg' or 'kill -CONT \(error.processID)', and try again.",
        condition: .unknown)
    case let error as OutOfMemory:
      Report(
        .outOfMemory, "The hash needs \(error.cost.mebibytes) MiB of memory, and did not get it.",
        hint:
          "Free some memory, or lower the cost with \(command("reset-via-seed --kdf-memory 64")).")
    case FormatError.newer:
      Report(
        because: .newerVersion,
        "A newer pinctl wrote this wallet's files. They were left untouched.",
        hint: "Upgrade pinctl.", condition: .unknown)
    case let error as SharedTerminal:
      Report(
        because: .terminalNeeded,
        "\(error.program) in this pipeline reads the terminal too, and would get some of your keys. Nothing was counted.",
        hint: "Let pinctl start it: pinctl exec NAME --stdin -- \(error.program) COMMAND")
    case let interrupt as Interrupted: Report(caughtSignal: interrupt.signal)
    case Pinentry.Failure.timedOut:
      Report(
        because: .timedOut, "Nobody answered the window in time.",
        hint: "Run the command again when you are ready.")
    case Pinentry.Failure.broken:
      Report(
        because: .inputNeeded, "Input is needed, but pinentry ended or could show no window.",
        hint:
          "Name a graphical one in PINCTL_PINENTRY, such as pinentry-gnome3 or pinentry-qt. Or use --pin-file."
      )
    case is Cancelled, Pinentry.Failure.cancelled:
      Report(because: .cancelled, "Cancelled.", hint: "Run the command again when you are ready.")
    case let error as InputTooLong:
      Report(
        because: .pastLimit, "What was typed is longer than the limit of \(byteSize(error.limit)).",
        hint: "Check what you pasted, and try again.")
    default:
      // Only the type is named, since an unknown error's description could hold a secret.
      Report(
        .ioError, "pinctl failed in a way that it has no words for: \(type(of: error)).",
        hint: "This is a fault in pinctl. Please report it.")
    }
  }

  /// For a command that succeeded, and whose result could not be written.
  func describe(_ error: any Error, inPrinting success: Report) -> Report {
    var failure = describe(error)
    guard success.isInForce else { return failure }
    failure.message += " The change is in force all the same: " + success.message
    failure.hint =
      "Only the output was lost, so do not run the command again."
      + (success.hint.isEmpty ? "" : " " + success.hint)
    return failure.marked(isInForce: true)
  }

  /// Why a guess is not being checked.
  func refusal(_ status: Status) -> Report {
    guard let seconds = status.retryAfter else {
      return Report(
        .blocked, "The wallet is blocked after too many wrong PINs.",
        hint: "Set a new PIN with \(command("reset-via-seed")).", condition: .known(status))
    }
    return Report(
      .waiting, "Too many attempts. Try again in \(duration(seconds: seconds)).",
      hint:
        "--wait sits out the wait, and \(command("reset-via-seed")) ends it.",
      condition: .known(status))
  }

  private func describe(wallet error: WalletError) -> Report {
    switch error {
    case .refused(let status): return refusal(status)
    case .wrongPin(let status, let wipe):
      var report = refusal(status)
      report.outcome = .wrongPin
      report.message = "Wrong PIN. \(counted(status.attemptsRemaining, "attempt")) remaining."
      if status.isNearWipe { report.message += " Then the wallet's secrets are WIPED." }
      switch status.state {
      case .ready: report.hint = "If you forgot it, run \(command("reset-via-seed"))."
      case .waiting:
        report.hint =
          "Try again in \(duration(seconds: status.retryAfter ?? 0)). If you forgot it, run \(command("reset-via-seed"))."
      case .blocked:
        report.message += " " + wipe.sentence
      }
      return report
    case .wrongPhrase:
      return Report(
        .wrongSeed, "That is a valid seed phrase, but not this wallet's.",
        hint:
          "Use the phrase from when it was created or last rotated. 'pinctl status --all' lists the wallets."
      )
    case .notSetUp:
      return Report(
        .notSetUp, "There is no wallet named '\(wallets.name ?? "")'.",
        hint:
          "Create it with \(command("set-pin")), or from a backup with \(command("restore FILE")).",
        condition: .notSetUp)
    case .damaged(let damage): return describe(damage)
    case .changedMeanwhile:
      return Report(
        because: .changedMeanwhile,
        "Another pinctl changed the wallet meanwhile, so this one did nothing.",
        hint: "Try again.")
    case .commitUncertain(let error):
      return Report(
        .ioError, "The new PIN is set, but may not survive a power cut. \(describe(error).message)",
        hint:
          "Check the disk. Keep both PINs, and any old and new phrase, until \(command("verify")) has worked."
      )
    case .changeUncertain(let error):
      return Report(
        .ioError,
        "The change is in force, but may not survive a power cut. \(describe(error).message)",
        hint: "Check the disk.")
    case .phraseMayBeLost:
      return Report(
        because: .phraseUnchecked,
        "This wallet's seed phrase was only printed, and has never been typed back. Without it, a "
          + "forgotten PIN would lose the secret, so nothing was stored.",
        hint:
          "Type it back with \(command("reset-via-seed --check")), or make a new one with \(command("rotate"))."
      )
    case .walletInUse:
      return Report(
        because: .exists,
        "A wallet named '\(wallets.name ?? "")' exists, and restore never replaces one that has stored or "
          + "approved anything, or that is damaged.",
        hint:
          "Choose another name with --wallet, or first remove that one with \(command("destroy")).")
    case .secretsNotRestored(let error):
      return Report(
        .ioError,
        "The new PIN is set, but the secrets may not be in place. \(describe(error).message)",
        hint: "Check the disk. If \(command("secret list")) lacks them, run the restore again.")
    case .commitUnfinished:
      return Report(
        .ioError,
        "The new PIN and its phrase are in force, but not every file is in its place yet.",
        hint: "Nothing was lost. Check the disk, and \(command("verify")) finishes the job.")
    case .unreadable(let error):
      return Report(
        .ioError, "\(error.message) It may be intact, so nothing was changed.",
        hint: "Check its owner, its permissions and the disk. To go on without it, add --force.")
    case .secretsNotRepaired(let error):
      return Report(
        .ioError,
        "The new PIN is set, but the secrets are not in place. \(describe(error).message)",
        hint: "Nothing was lost. Check the disk, and run \(command("reset-via-seed")) again.")
    case .linksToAnotherWallet(let name):
      return Report(
        .ioError,
        "This wallet's files are links to those of the wallet '\(name)', so nothing was changed.",
        hint:
          "To make it a copy, replace the links with files, as 'cp -rL' does. To drop it, remove them."
      )
    case .needsPhrase(let names):
      return describeNeedForPhrase(
        toChange: names, hint: "Give it with --seed-file, or at a terminal.")
    case .newPhraseUnchecked:
      return Report(
        because: .phraseUnchecked,
        "The wallet has locked secrets, so you must show that you have the new phrase. Nothing was changed.",
        hint: "Run it at a terminal, and type the new phrase back; or give one with --seed-file.")
    case .previewWasStale:
      return Report(
        because: .changedMeanwhile,
        "This device's copy of the signers and payees was out of date, so nothing was done.",
        hint: "The PIN was right, and has renewed the copy. Run the command again.")
    case .ledgerFull:
      return Report(
        because: .pastLimit, "The ledger is full, at \(byteSize(LedgerFile.fullSize)).",
        hint: "\(command("payments --archive FILE")) moves its rows into a backup.")
    case .noHome:
      return Report(.usage, "HOME is not set. Set it, or PINCTL_HOME.", condition: .unknown)
    case .someoneElsesFolder(let path):
      return Report(
        .ioError, "Refusing to run as root in another user's folder: \(path).",
        hint: "Run pinctl without sudo, or set HOME or PINCTL_HOME to a folder that root owns.",
        condition: .unknown)
    }
  }

  private func describe(secrets failure: SecretsFile.Failure) -> Report {
    switch failure {
    case .valueAltered: return describe(Damage.secretsAltered)
    case .unknownName:
      return Report(
        because: .noSuchSecret, "There is no secret of that name.",
        hint: "See \(command("secret list")), or store one with \(command("secret set NAME")).")
    case .removed:
      return Report(
        because: .noSuchSecret, "That secret was removed.",
        hint:
          "\(command("secret undo NAME")) brings it back, and \(command("secret remove NAME --purge")) erases it."
      )
    case .noEarlierValue:
      return Report(
        because: .noSuchValue, "That secret has no such earlier value.",
        hint: "See \(command("secret list --all")).")
    case .fullOfEarlierValues:
      return Report(
        because: .pastLimit,
        "A wallet keeps at most \(SecretsFile.countLimit) removed secrets, and \(byteSize(SecretsFile.valuesLimit)) "
          + "of values with the earlier ones. Nothing was changed.",
        hint: "Make room with \(command("secret remove NAME --purge")).")
    case .nameTaken:
      return Report(
        because: .exists, "A secret of that name exists.", hint: "Add --force to replace it.")
    case .full:
      return Report(
        because: .pastLimit, "A wallet holds at most \(SecretsFile.countLimit) secrets.",
        hint: "Make room with \(command("secret remove NAME")).")
    }
  }

  private func describe(backend error: BackendError) -> Report {
    // A helper does not know which wallet its advice is for.
    let hint = ["set-pin", "reset-via-seed"].reduce(error.hint) { hint, name in
      hint.replacing("'pinctl " + name, with: command(name).dropLast())
    }
    return switch error.kind {
    case .rejected: Report(because: .backendRefused, error.message, hint: hint)
    case .lost:
      Report(
        // A backend that gives a hint knows the cause, which need not be damage.
        .damaged, (hint.isEmpty ? "The wallet is damaged. " : "") + error.message,
        hint: hint.isEmpty ? "Run \(command("reset-via-seed"))." : hint,
        condition: .damaged)
    case .unavailable, .countUnreadable, .outOfSight:
      Report(
        because: error.reason, error.message,
        hint: (hint.isEmpty ? "Try again." : hint)
          + ((try? wallets.current?.exists()) == true && !hint.contains("reset-via-seed")
            ? " If it is gone for good, run \(command("reset-via-seed --backend file"))." : ""),
        condition: .unknown)
    }
  }

  private func describe(phrase error: PhraseError) -> Report {
    let hint =
      if case .ambiguous = error { "Say which with --language." } else {
        "Compare it with your written copy, and try again."
      }
    return Report(because: .malformedPhrase, error.message, hint: hint)
  }
}

extension WipeOutcome {
  fileprivate var sentence: String {
    switch self {
    case .notDue: "The wallet is blocked."
    case .spared:
      "The wallet is blocked. Its secrets were kept, since not every failure is known to have been "
        + "a wrong PIN."
    case .erased: "The wallet is blocked and its secrets are erased."
    case .copyRemains:
      "The wallet is blocked. Its secrets file is gone, but a copy of it may remain."
    case .failed: "The wallet is blocked. Its secrets are still there: erasing them failed."
    }
  }
}

extension PinError {
  var reason: Reason { if case .weak = self { .weakPin } else { .malformedPin } }
}

extension BackendError {
  /// For one that is neither a refusal nor a loss.
  var reason: Reason { kind == .outOfSight ? .outOfSight : .backendSilent }
}
