import PlainText
import Platform
import Sodium

/// Where one wallet's two folders are.
package struct Location {
  package let name: String
  /// Safe to back up: it allows no PIN guessing, and the phrase opens it anywhere.
  package let data: Folder
  /// This device's part.
  package let state: Folder
  /// The state folder's name: the wallet's, and a digest of the relative path from the state to the
  /// data. So a renamed home is the same wallet, and a copy in another data folder is not.
  let folderID: String

  /// The two folders that hold all wallets.
  package struct Roots {
    let data: Folder
    let state: Folder

    package init(home: Folder) { (data, state) = (home.subfolder("data"), home.subfolder("state")) }

    /// From `PINCTL_HOME`, or as the XDG specification says, which ignores relative paths.
    package init(environment: (String) -> String? = Process.environment) throws {
      func root(_ variable: String, fallback: String) throws -> Folder {
        if let path = environment(variable), path.hasPrefix("/") { return Folder(path + "/pinctl") }
        guard let home = environment("HOME") else { throw WalletError.noHome }
        return Folder(Path.absolute("\(home)/\(fallback)/pinctl"))
      }
      if let home = environment("PINCTL_HOME") {
        self.init(home: Folder(Path.absolute(home)))
      } else {
        self.init(
          data: try root("XDG_DATA_HOME", fallback: ".local/share"),
          state: try root("XDG_STATE_HOME", fallback: ".local/state"))
      }
    }

    private init(data: Folder, state: Folder) { (self.data, self.state) = (data, state) }

    /// Every name that has a folder in either root. Not all of them need be wallets.
    package func names() throws -> [String] {
      let stateNames = try state.names().map { String($0.prefix { $0 != "@" }) }
      return Set(try data.names() + stateNames).filter(\.isPlainName).sorted()
        .filter { !Path.isFile(data.path(of: $0)) }
    }
  }

  package init(name: String, in roots: Roots) throws {
    let relativePath = Path.relative(from: roots.state.path, to: roots.data.path)
    self.name = name
    folderID = name + "@" + Array(Digest.blake2b(relativePath.utf8).prefix(4)).hex
    data = roots.data.subfolder(name)
    state = roots.state.subfolder(folderID)
    // Root would leave files there that their owner cannot open.
    for folder in [data, state] where Process.isRoot && folder.owner ?? 0 != 0 {
      throw WalletError.someoneElsesFolder(folder.path)
    }
  }
}
