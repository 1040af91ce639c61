import Backend
import Foundation
import Platform
import TestSupport
import Testing

private let fixtures = projectRoot + "/Tests/Fixtures"
private let versions = ((try? Folder(fixtures).names()) ?? []).filter { $0.hasPrefix("version-") }

/// What a release stored must open, whole, in every later one.
@Suite struct Fixtures {
  @Test func exist() { #expect(versions.contains("version-1")) }

  @Test(arguments: versions, ["file", "passcode", "blocked", "keyring", "tpm", "server"])
  func openWhole(version: String, wallet: String) throws {
    let box = try Sandbox()
    try box.must("cp -r \(fixtures)/\(version)/. .; chmod -R go= .")
    box.environment.merge(["PINCTL_HOME": box.path + "/home", "PINCTL_WALLET": wallet]) { $1 }
    if let kind = BackendKind.allCases.first(where: { $0.name == wallet }) {
      _ = try box.startBackend(kind)
    }
    let (pin, isBlocked) = (wallet == "passcode" ? "café au lait" : rightPin, wallet == "blocked")

    let status = try box.status()
    #expect(
      status.number("failures") == (isBlocked ? 4 : 2) && status.number("limit") == 4, "\(status)")
    #expect(
      status.text("fingerprint") == "on"
        && status.text("on_limit") == (wallet == "file" ? "wipe" : "block"))
    let first = try box.verify(pin)
    // Version 1 cannot show who turned it on, so the owner hears of it once.
    #expect(first.err.contains("fingerprint is on") == (version == "version-1" && !isBlocked))
    #expect(
      try !box.verify(pin).err.contains("fingerprint") && box.status().text("fingerprint") == "on")
    #expect(
      try first.status == (isBlocked ? 3 : 0)
        && box.sh("find home -name '*.damaged-*'").out.isEmpty)

    let contents = """
      pinctl secret get password --pin-file pin; pinctl secret get binary --pin-file pin
      pinctl confirm phrase --pin-file pin; minisign -Vq -p \(wallet).pub -m phrase; pinctl public-key | cmp - \(wallet).pub
      """
    let expected = Data("hunter2".utf8) + [0, 255, 10]
    try box.write("pin", pin)
    if !isBlocked { #expect(try box.must(contents).bytes == expected) }
    try box.must("pinctl reset-via-seed --seed-file phrase --new-pin-file pin")
    #expect(try box.must(contents).bytes == expected)
  }
}
