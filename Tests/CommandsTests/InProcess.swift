import Foundation
import Platform
import TestSupport

@testable import Commands

extension Sandbox {
  /// Runs a command line in this process, with the sandbox's variables. `@` stands for its folder.
  @discardableResult
  func pinctl(_ line: String, _ input: String..., output: String? = nil) throws -> (
    report: Report, out: String, err: String
  ) {
    for name in ["out", "err"] { try write(name, "") }
    let surroundings = Surroundings(
      standardInput: try Array(input.map { $0 + "\n" }.joined().utf8).withUnsafeBytes(
        Descriptor.sealedMemoryFile),
      standardOutput: try Descriptor(open: output ?? path + "/out", flags: O_WRONLY),
      standardError: try Descriptor(open: path + "/err", flags: O_WRONLY),
      environment: { [environment] in environment[$0] })
    let words = line.split(separator: " ").map { String($0.replacing("@", with: path)) }
    let report = Pinctl.run(words, in: surroundings)
    if words.contains("--json") { try keepObjects(in: try bytes("out")) }
    return (report, read("out"), read("err"))
  }

  /// With a wallet that was made in this process.
  static func withWallet(_ options: String = "") throws -> Sandbox {
    let box = try Sandbox()
    let run = try box.pinctl("set-pin --seed-file @/phrase \(cheap) \(options)", rightPin)
    guard run.report.outcome == .ok else { throw TestFailure(run.err) }
    return box
  }
}
