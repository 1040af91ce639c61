import Glibc
import PlainText
import Platform
import Wallet
import WalletFormats

/// Saves a backup as a file that the user has named, and words why that is refused.
struct BackupWriter {
  let wallet: Wallet

  func save(as given: String, replacing rule: BackupGuard) throws -> SavedBackup {
    let path = Path.followingLinks(given)
    let folder = Folder(containing: path)
    guard !Path.isFolder(path) else {
      throw Report(because: .badDestination, "\(given) is a folder.", hint: "Name a file in it.")
    }
    guard !Path.isSameFile(folder.path, wallet.location.data.path),
      !Path.isSameFile(folder.path, wallet.location.state.path)
    else {
      throw Report(
        because: .badDestination, "A backup cannot go into the wallet's own folder.",
        hint: "Name another place.")
    }
    do {
      return try Backups(of: wallet).save(as: path, replacing: rule)
    } catch BackupRefusal.missing {
      throw Report(
        .ioError, "\(path) is not there, so its drive seems to be away.",
        hint: "If you have deleted the file, run 'pinctl backup --auto FILE' again.")
    } catch let refusal as BackupRefusal {
      throw Report(
        because: .badDestination, "\(path) \(refusal.fact). It was left as it is.",
        hint: ([.otherWalletsBackup, .backupWithOtherSecrets].contains(refusal)
          ? "To get its secrets, run 'pinctl restore' on it. " : "")
          + (rule == .earlierBackupOnly
            ? "'pinctl backup --auto FILE' names another file."
            : "Name another file, or add --force to replace it."))
    } catch let error as SystemError where error.code == ENOENT && !Path.isFolder(folder.path) {
      throw Report(
        .ioError, error.message,
        hint: "There is no folder \(folder.path). If it is on a drive, mount that.")
    }
  }

  @discardableResult
  func makeAutomatic(at path: String, replacing rule: BackupGuard) throws -> SavedBackup {
    guard Descriptor.number(in: path) == nil, !path.hasPrefix("/dev/std"),
      Path.information(path) == nil || Path.isFile(path) || Path.isFolder(path)
    else {
      throw Report(.usage, "An automatic backup takes a file, and no stream or device.")
    }
    let saved = try save(as: path, replacing: rule)
    try Backups(of: wallet).places.makeAutomatic(saved, at: Path.followingLinks(path))
    return saved
  }
}

extension BackupRefusal {
  fileprivate var fact: String {
    switch self {
    case .backupWithOtherSecrets:
      "may hold secrets that this wallet lacks, since the wallet is not known to stem from it. It may be from before a wipe, from "
        + "before older files were put back, or from another device"
    case .otherWalletsBackup: "is a backup of another wallet, or of other keys"
    case .flawedBackup(.newer): "is a backup by a newer pinctl"
    case .flawedBackup: "is a damaged backup, and may be another wallet's"
    case .missing: "is not there"
    case .tooLarge:
      "would get a backup past \(byteSize(BackupFile.sizeLimit)), which no restore takes"
    case .otherFile: "exists, and is not a backup"
    }
  }
}
