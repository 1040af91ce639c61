import Coding
import Platform
import Sodium

/// The state folder's record of how its data folder was spelled: the relative path to it from the
/// state root's real place. Only a wallet with a link in one of its paths has one.
enum PathHint {
  static let fileName: String = "data-path"
  static let format: StoredFormat = StoredFormat(letter: "P", version: 1)

  static func read(in state: Folder) -> ReadResult<String> {
    state.read(fileName).decoded { try format.decode($0) { reader, _ in try reader.text() } }
  }

  static func isDue(at location: Location) -> Bool {
    guard location.isOriginalSpelling else { return false }
    let hasLink = [location.roots.state.path, location.data.path].contains {
      !Path.relative(from: $0, to: Path.resolved($0)).isEmpty
    }
    let recorded = read(in: location.state)
    return (hasLink || !recorded.isMissing) && recorded.value != path(for: location)
  }

  static func saveIfDue(in locked: LockedWallet) throws {
    let location = locked.wallet.location
    guard isDue(at: location) else { return }
    try locked.state.replace(fileName, with: format.encode { $0.text(path(for: location)) })
  }

  private static func path(for location: Location) -> String {
    Path.relative(from: Path.resolved(location.roots.state.path), to: location.data.path)
  }
}
