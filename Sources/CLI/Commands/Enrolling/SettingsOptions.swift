import Backend
import CommandLineKit
import Lockout
import PinHasher
import Platform
import Wallet
import WalletFormats

extension Option {
  static let policy: Option = Option(
    "--policy", value: "NAME",
    "Preset: waits from the 3rd failure and a block at the 10th, or the 5th and the 20th.",
    .choices(["wallet", "backoff"]))
  static let delayAfter: Option = Option(
    "--delay-after", value: "N", "The failure that starts the first wait.")
  static let delay: Option = Option(
    "--delay", value: "SECONDS", "The first wait; each later one doubles. 0: no waits.")
  static let maxDelay: Option = Option("--max-delay", value: "SECONDS", "The longest wait.")
  static let limit: Option = Option(
    "--limit", value: "N", "The failure that blocks the wallet, 1 to 100.")
  static let onLimit: Option = Option(
    "--on-limit", value: "ACTION", "Whether the limit also erases the secrets.",
    .choices(["block", "wipe"]))
  static let kdfMemory: Option = Option(
    "--kdf-memory", value: "MIB", "Memory for the PIN's hash, 19 to 4096.")
  static let kdfPasses: Option = Option(
    "--kdf-passes", value: "N", "Passes of the PIN's hash, 2 to 64.")
  static let backend: Option = Option(
    "--backend", value: "NAME", "Who keeps the count.", .choices(BackendKind.allCases.map(\.name)))
  static let tpm: Option = Option(
    "--tpm", value: "TCTI", "The TPM. Default: device:\(BackendSettings.tpmDevice).")
  static let tpmOwnerFile: Option = Option(
    "--tpm-owner-file", value: "PATH", "Read the TPM's owner password from a file.", .file)
  static let server: Option = Option(
    "--server", value: "ADDRESS", "The PIN server: unix:PATH or https://HOST.")
  static let inviteFile: Option = Option(
    "--invite-file", value: "PATH", "Read the server's invite from a file.", .file)
  static let serverCA: Option = Option(
    "--server-ca", value: "PATH", "Trust only this certificate for the server.", .file)
}

extension [Option] {
  static let settings: [Option] =
    [Option.policy, .delayAfter, .delay, .maxDelay, .limit, .onLimit].under("Waits and the limit")
    + [Option.kdfMemory, .kdfPasses].under("The hash")
    + [Option.backend, .tpm, .tpmOwnerFile, .server, .inviteFile, .serverCA].under("The backend")
}

extension Invocation {
  func settings(over base: Settings) throws(UsageError) -> Settings {
    var settings = try settingsButBackend(over: base)
    settings.backend = try backend(over: base.backend)
    return settings
  }

  /// Whether these are valid does not depend on the wallet, so they can be checked before any input.
  func settingsButBackend(over base: Settings) throws(UsageError) -> Settings {
    try allowOnlyOne(of: .passcode, .noPasscode)
    try allowOnlyOne(of: .generatePin, .newPinFile)
    var settings = base
    let preset = value(.policy).map { $0 == "backoff" ? Policy.backoff : .wallet } ?? base.policy
    settings.policy = Policy(
      delayAfter: try number(.delayAfter, in: Policy.countRange) ?? preset.delayAfter,
      delay: try number(.delay, in: Policy.delayRange) ?? preset.delay,
      maxDelay: try number(.maxDelay, in: Policy.delayRange) ?? preset.maxDelay,
      limit: try number(.limit, in: Policy.countRange) ?? preset.limit)
    settings.cost = HashCost(
      mebibytes: try number(.kdfMemory, in: HashCost.memoryRange) ?? base.cost.mebibytes,
      passes: try number(.kdfPasses, in: HashCost.passesRange) ?? base.cost.passes)
    if let action = value(.onLimit) { settings.wipesAtLimit = action == "wipe" }
    if has(.passcode) { settings.pinKind = .passcode }
    if has(.noPasscode) { settings.pinKind = .digits }
    return settings
  }

  private func backend(over base: BackendSettings) throws(UsageError) -> BackendSettings {
    let kind = BackendKind.allCases.first { $0.name == value(.backend) } ?? base.kind
    var backend = kind == base.kind ? base : BackendSettings(kind: kind)
    let owners: [(Option, BackendKind)] = [
      (.tpm, .tpm), (.server, .server), (.inviteFile, .server), (.serverCA, .server),
    ]
    // The owner password may be for the TPM that the wallet is leaving.
    for (option, owner) in owners where has(option) && kind != owner {
      throw UsageError("\(option.name) needs --backend \(owner.name).")
    }
    if kind == .tpm {
      if backend.address.isEmpty { backend.address = "device:" + BackendSettings.tpmDevice }
      backend.address = value(.tpm) ?? backend.address
      if let path = value(.tpmOwnerFile), Descriptor.number(in: path) == nil, Path.isFile(path) {
        backend.ownerPasswordPath = Path.absolute(path)
      }
    }
    if kind == .server {
      backend.address = try serverAddress(value(.server) ?? backend.address)
      if let path = value(.serverCA) {
        guard Path.isFile(path) else {
          throw UsageError("--server-ca must name a file that stays.")
        }
        backend.certificatePath = Path.absolute(path)
      }
    }
    guard
      [backend.address, backend.certificatePath, backend.ownerPasswordPath].allSatisfy({
        $0.utf8.count <= 4096
      })
    else { throw UsageError("A backend's address or path has at most 4096 bytes.") }
    return backend
  }

  private func serverAddress(_ text: String) throws(UsageError) -> String {
    if text.hasPrefix("unix:"), text.count > 5 {
      return "unix:" + Path.absolute(String(text.dropFirst(5)))
    }
    guard text.hasPrefix("https://"), text.count > 8 else {
      throw UsageError(
        "--server takes unix:PATH or https://HOST. Plain HTTP would expose the wallet's share.")
    }
    return text.hasSuffix("/") ? String(text.dropLast()) : text
  }
}
