import Backend
import Platform
import Sodium
import SystemProtocol
import WalletFormats

extension Location.Roots {
  /// The user's enrolments in the system service that no wallet in these or the usual folders knows. A deleted home
  /// or a killed `simulate` leaves such ones. It throws if a file that could name one cannot be read.
  package func leftovers(in service: SystemBackend) throws -> [Leftover] {
    let roots = [state, usualState, defaults?.state].compactMap { $0 }
    return try service.leftovers(
      besides: Dictionary(roots.map { ($0.path, $0) }) { $1 }.values.flatMap(handles))
  }

  private func handles(in root: Folder) throws -> [SecretBytes] {
    var handles: [SecretBytes] = []
    for folderID in try root.names() where Path.isFolder(root.path(of: folderID)) {
      let enrolments = Enrolments(folder: root.subfolder(folderID), folderID: folderID)
      for name in try enrolments.fileNames() {
        guard let enrolment = try enrolments.read(name).valueUnlessLost(),
          enrolment.settings.value.backend.kind.abilities.mayUseChip
        else { continue }
        handles.append(enrolment.handle)
      }
    }
    return handles
  }
}
