import Coding
import Platform
import Sodium
import WalletFormats

/// Finds the state folder that belongs to a data folder.
///
/// A state folder is named `NAME@DIGEST`, where the digest is of the relative path from the state
/// root to the data root. So a renamed home is the same wallet, and a copy in another data folder is
/// not. That path is taken as spelled, so that a link can be pointed at a new disk. But links also
/// let one folder go by several spellings, and all of them must find the same state.
struct StateFolderSearch {
  private let name: String
  private let roots: Location.Roots
  /// What a new wallet's state folder would be named.
  let spelledID: String

  init(name: String, roots: Location.Roots) {
    self.name = name
    self.roots = roots
    spelledID = StateFolderSearch.folderID(name, state: roots.state.path, data: roots.data.path)
  }

  static func walletName(inFolderID id: String) -> String { String(id.prefix { $0 != "@" }) }

  /// The state folder to use, which need not exist yet, and then any others for the same data.
  func folderIDs() throws -> [String] {
    let existing = try roots.state.names()
    if existing.filter({ $0.hasPrefix(name + "@") }) == [spelledID] { return [spelledID] }

    let data = roots.data.subfolder(name)
    let resolvedData = Path.resolved(data.path)
    let others = try existing.filter { id in
      try id != spelledID && dataPaths(of: id).contains { Path.resolved($0) == resolvedData }
    }
    if others.isEmpty { return [spelledID] }
    let all = existing.filter { $0 == spelledID } + others

    // The one in use has the enrolment that `keys` names. Whoever reads `keys` next reports its faults.
    guard let keys = data.read(DataFile.keys.name).decoded(KeysFile.init(stored:)).value else {
      return all
    }
    let isInUse = { (id: String) in
      Path.isFile(roots.state.subfolder(id).path(of: Enrolment.fileName(id: keys.enrolmentID)))
    }
    return all.filter(isInUse) + all.filter { !isInUse($0) }
  }

  /// The paths of the data folder that a state folder may have been named for. A digest cannot be
  /// turned back, so the likely spellings are tried, beside the one that the folder has on record.
  private func dataPaths(of id: String) throws -> [String] {
    let theirName = StateFolderSearch.walletName(inFolderID: id)
    let resolvedState = Path.resolved(roots.state.path)
    let states = [roots.state.path, resolvedState, roots.defaults?.state.path].compactMap { $0 }
      .filter { Path.resolved($0) == resolvedState }
    var paths: [String] = []
    for state in states {
      let asInPinctlHome = Folder(state).parent.path(of: "data")
      let datas: [String?] = [
        roots.data.path, Path.resolved(roots.data.path), roots.defaults?.data.path, asInPinctlHome,
      ]
      for case let data? in datas
      where StateFolderSearch.folderID(theirName, state: state, data: data) == id {
        paths.append(data + "/" + theirName)
      }
    }
    // Only a folder of the same name can be ours for sure, so only its record must be readable.
    let hint = PathHint.read(in: roots.state.subfolder(id))
    if let recorded = theirName == name ? try hint.valueUnlessLost() : hint.value {
      paths.append(resolvedState + "/" + recorded)
    }
    return paths
  }

  private static func folderID(_ name: String, state: String, data: String) -> String {
    name + "@" + Array(Digest.blake2b(Path.relative(from: state, to: data).utf8).prefix(4)).hex
  }
}
