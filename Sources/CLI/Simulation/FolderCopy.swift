import Coding
import Platform
import Sodium

/// A copy of one of a throwaway wallet's folders.
package struct FolderCopy {
  private let home: TemporaryFolder
  private let folder: Folder
  let files: [(name: String, bytes: SecretBytes)]

  package init(of folder: Folder, in home: TemporaryFolder) throws {
    self.home = home
    self.folder = folder
    files = try folder.names().compactMap { name in
      try folder.read(name).valueUnlessLost().map { (name, $0) }
    }
  }

  package func restore() throws {
    try home.remove(folder)
    try home.create(folder)
    for (name, bytes) in files { try Descriptor.create(folder.path(of: name)).write(bytes) }
  }
}
