import Backend
import Platform
import Sodium
import SystemProtocol
import WalletFormats

extension Location.Roots {
  /// The user's enrolments in the system service that no wallet in these folders knows. A deleted home
  /// or a killed `simulate` leaves such ones. It throws if a file that could name one cannot be read.
  package func leftovers(in service: SystemBackend) throws -> [Leftover] {
    var handles: [SecretBytes] = []
    for folderID in try state.names() where Path.isFolder(state.path(of: folderID)) {
      let enrolments = Enrolments(folder: state.subfolder(folderID), folderID: folderID)
      for name in try enrolments.fileNames() {
        guard let enrolment = try enrolments.read(name).valueUnlessLost(),
          enrolment.settings.value.backend.kind.abilities.mayUseChip
        else { continue }
        handles.append(enrolment.handle)
      }
    }
    return try service.leftovers(besides: handles)
  }
}
