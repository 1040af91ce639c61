import PlainText
import Platform

/// Where one wallet's two folders are.
package struct Location {
  package let name: String
  /// Safe to back up: it allows no PIN guessing, and the phrase opens it anywhere.
  package let data: Folder
  /// The state folder's name. `StateFolderSearch` explains it.
  let folderID: String
  /// Whether the paths are spelled as they were when the state folder was named.
  let isOriginalSpelling: Bool
  /// Further state folders for the same data folder, which version 1.0 made when it met the wallet
  /// under another spelling. Their enrolments are to be retired.
  private let duplicateIDs: [String]
  let roots: Roots

  /// This device's part.
  package var state: Folder { roots.state.subfolder(folderID) }

  var duplicateStates: [Location] {
    duplicateIDs.map {
      Location(
        name: name, data: data, folderID: $0, isOriginalSpelling: false, duplicateIDs: [],
        roots: roots
      )
    }
  }

  /// The two folders that hold all wallets.
  package struct Roots {
    let data: Folder
    let state: Folder
    /// Where they would be without any variable but `HOME`.
    private(set) var defaults: (data: Folder, state: Folder)?
    /// The state folder without `PINCTL_HOME`.
    private(set) var usualState: Folder?

    package init(home: Folder) { (data, state) = (home.subfolder("data"), home.subfolder("state")) }

    /// From `PINCTL_HOME`, or as the XDG specification says, which ignores relative paths.
    package init(environment: (String) -> String?) throws {
      let defaults = environment("HOME").map { Path.absolute($0) }.map {
        (data: Folder($0 + "/.local/share/pinctl"), state: Folder($0 + "/.local/state/pinctl"))
      }
      func root(_ variable: String, fallback: Folder?) throws -> Folder {
        if let path = environment(variable), path.hasPrefix("/") { return Folder(path + "/pinctl") }
        guard let fallback else { throw WalletError.noHome }
        return fallback
      }
      if let home = environment("PINCTL_HOME") {
        self.init(home: Folder(Path.absolute(home)))
        usualState = try? root("XDG_STATE_HOME", fallback: defaults?.state)
      } else {
        self.init(
          data: try root("XDG_DATA_HOME", fallback: defaults?.data),
          state: try root("XDG_STATE_HOME", fallback: defaults?.state))
      }
      self.defaults = defaults
    }

    private init(data: Folder, state: Folder) { (self.data, self.state) = (data, state) }

    /// Every name that has a folder in either root. Not all of them need be wallets.
    package func names() throws -> [String] {
      let stateNames = try state.names().map(StateFolderSearch.walletName)
      return Set(try data.names() + stateNames).filter(\.isPlainName).sorted()
        .filter { !Path.isFile(data.path(of: $0)) }
    }
  }
}

extension Location {
  package init(name: String, in roots: Roots) throws {
    let search = StateFolderSearch(name: name, roots: roots)
    let found = try search.folderIDs()
    self.init(
      name: name, data: roots.data.subfolder(name), folderID: found[0],
      isOriginalSpelling: found[0] == search.spelledID, duplicateIDs: Array(found.dropFirst()),
      roots: roots)
    // Root would leave files there that their owner cannot open.
    for folder in [data, state] where Process.isRoot && folder.owner ?? 0 != 0 {
      throw WalletError.someoneElsesFolder(folder.path)
    }
  }
}
