import Foundation
import TestSupport
import Testing

/// A kill loses nothing that the kernel has been given, so the sweep cannot tell whether a file would
/// outlast a power cut. The order of the calls does.
@Suite struct Durability {
  /// Each write, fsync and rename, with the full path of its file. For a rename that is the new one.
  private func steps(of command: String, in box: Sandbox) throws -> [(call: String, path: String)] {
    try box.trace(command, calls: "write|fsync|rename.*").compactMap { traced in
      let isRename = traced.name.hasPrefix("rename")
      let parts = traced.line.components(separatedBy: isRename ? ["\""] : ["<", ">"])
      let path = isRename ? parts[3] : parts[1]
      guard !path.hasPrefix("pipe:"), !path.hasPrefix("/memfd") else { return nil }
      let full = URL(filePath: path, relativeTo: URL(filePath: box.path + "/")).standardizedFileURL
        .path
      return (isRename ? "rename" : String(traced.name), full)
    }
  }

  @Test(arguments: Sweep.all)
  func aFileIsWrittenSavedAndRenamedAndThenItsFolderIsSaved(sweep: Sweep) throws {
    let box = try Sandbox(for: sweep)
    let steps = try steps(of: sweep.command, in: box)
    let drafts = steps.indices.filter {
      steps[$0].call == "write" && steps[$0].path.hasSuffix(".tmp")
    }
    #expect(!drafts.isEmpty)
    for index in drafts {
      let draft = URL(filePath: steps[index].path)
      let folder = draft.deletingLastPathComponent().path
      let name = draft.lastPathComponent.dropFirst().dropLast(".tmp".count)
      var expected = ["fsync \(draft.path)", "rename \(folder)/\(name)", "fsync \(folder)"]
      // A power cut may cost the history its latest event, and never the file.
      if name == "pin-history" { expected.removeLast() }
      let next = steps[(index + 1)...].prefix(expected.count).map { "\($0.call) \($0.path)" }
      #expect(next == expected)
    }
  }

  @Test func aPaymentIsOnTheDiskBeforeItsSignerStarts() throws {
    let box = try Sandbox(signerWith: "")
    try box.must("pinctl sign main tx0 --pin-file pin")
    let calls = try box.trace("sign main tx1 --pin-file pin", calls: "write|fsync|clone3?|vfork")
    let beforeSigner = calls.prefix { !$0.line.contains("VFORK") && $0.name != "vfork" }
    #expect(beforeSigner.filter { $0.file == "payments" }.map(\.name) == ["write", "fsync"])
  }

  @Test func bothCountsAreOnTheDiskBeforeEitherIsCleared() throws {
    let box = try Sandbox(wallet: "")
    let renamed = try steps(of: "verify --pin-file pin", in: box).filter { $0.call == "rename" }
    #expect(renamed.map { $0.path.suffix(7) } == ["lockout", "counter", "counter", "lockout"])
  }
}
