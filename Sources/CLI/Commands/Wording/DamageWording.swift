import Wallet
import WalletFormats

extension Wording {
  func describe(_ damage: Damage) -> Report {
    let (data, state) = (
      wallets.current?.location.data.path ?? "", wallets.current?.location.state.path ?? ""
    )
    let reset = command("reset-via-seed")
    /// Without its secrets a wallet still checks PINs, so its condition is then looked up.
    func damaged(_ fact: String, hint: String? = nil, isUsable: Bool = false) -> Report {
      Report(
        .damaged, "The wallet is damaged: \(fact)",
        hint: hint ?? "Restore the files, or run \(reset).",
        condition: isUsable ? nil : .damaged)
    }
    return switch damage {
    case .keysMissing: damaged("\(data)/keys is missing.")
    case .keysAltered: damaged("\(data)/keys was altered or cut off.")
    case .enrolmentMissing:
      Report(
        .damaged,
        "This wallet is a copy, from another device or from before a PIN change, or its part in "
          + "\(state) was removed. A PIN works only where it was set.",
        hint: "Run \(reset): the seed phrase sets a PIN here, and keeps the secrets.",
        condition: .copy)
    case .enrolmentAltered: damaged("its enrolment in \(state) was altered or cut off.")
    case .settingsForged:
      damaged(
        "its settings or its public key were altered by someone without the PIN. The PIN was right, "
          + "and nothing was released.")
    case .secretsMissing: damaged("\(data)/secrets is missing.", isUsable: true)
    case .secretsAltered:
      damaged("\(data)/secrets was altered or cut off, or is another wallet's.", isUsable: true)
    case .secretsOfAnotherPin:
      Report(
        .damaged,
        "\(data)/secrets is from a copy that was made under another PIN, so this one does not open it.",
        hint: "Run \(reset): the seed phrase opens it.")
    case .historyAltered:
      Report(
        .damaged,
        "\(data)/pin-history was altered or cut off. The rest of the wallet is unaffected.",
        hint: "The next event moves it aside, and starts a new record.")
    case .ledgerTooLarge:
      Report(
        .damaged, "\(data)/payments is larger than any ledger that pinctl writes.",
        hint: "Move it out of that folder, and keep it.")
    case .backupPlacesAltered:
      Report(
        .damaged, "\(state)/backup-places was altered or cut off, so no backup is made by itself.",
        hint: "Run \(command("backup --auto FILE")) again, or \(command("backup --auto off")).")
    case .seedSlotsDiffer:
      damaged(
        "one copy of what the seed phrase opens was altered, so a backup might not open.",
        hint: "\(command("verify")) puts it right from a spare, or says what to do.", isUsable: true
      )
    case .noSeedSlot:
      damaged(
        "no file is left that the seed phrase could open.",
        hint:
          "Move \(data) and \(state) away. Then \(command("restore FILE")) takes a backup, and "
          + "\(command("set-pin")) starts anew.")
    }
  }

  func describe(_ flaw: BackupFile.Flaw) -> Report {
    let another = "Copy it again as a binary file, or use another backup."
    return switch flaw {
    case .notABackup:
      Report(
        because: .badFile, "That file is not a backup by 'pinctl backup'.",
        hint:
          "For a copy of a data folder, put it in its place and run \(command("reset-via-seed")).")
    case .cutOff:
      Report(.damaged, "The backup is cut off: it is shorter than it says.", hint: another)
    case .altered: Report(.damaged, "The backup was altered: its checksum is wrong.", hint: another)
    case .newer:
      Report(because: .newerVersion, "A newer pinctl wrote this backup.", hint: "Upgrade pinctl.")
    case .settingsForged:
      Report(
        .damaged, "The backup's settings were altered by someone without the PIN or the phrase.",
        hint: "--force restores its secrets with the default settings.")
    case .secretsAltered:
      Report(
        .damaged, "Secrets in the backup were altered.",
        hint: "Use another backup. If only some were, --force restores the others.")
    }
  }
}
