import Backend
import CommandLineKit
import Lockout
import Pin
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
    "--backend", value: "NAME",
    "Who keeps the count. Default: system where it is installed, or file.",
    .choices(BackendKind.allCases.map(\.name)))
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
    [Option.policy, .delayAfter, .delay, .maxDelay, .limit, .onLimit].rare(
      under: "Waits and the limit")
    + [Option.kdfMemory, .kdfPasses].rare(under: "The hash")
    + [Option.backend, .tpm, .tpmOwnerFile, .server, .inviteFile, .serverCA].rare(
      under: "The backend")
}

/// The settings that a command line names. All others stay as they are.
struct SettingsChange {
  let backendKind: BackendKind?
  /// The names of the options that were given.
  let optionNames: [String]
  private let preset: Policy?
  private let delayAfter: Int?
  private let delay: Int?
  private let maxDelay: Int?
  private let limit: Int?
  private let mebibytes: Int?
  private let passes: Int?
  private let wipesAtLimit: Bool?
  private let pinKind: PinKind?
  private let tpm: String?
  private let ownerPasswordFile: String?
  private let server: String?
  private let certificateFile: String?

  init(_ line: Invocation) throws(UsageError) {
    try line.allowOnlyOne(of: .passcode, .noPasscode)
    optionNames = [Option].settings.filter(line.has).map(\.name)
    preset = line.value(.policy).map { $0 == "backoff" ? .backoff : .wallet }
    delayAfter = try line.number(.delayAfter, in: Policy.countRange)
    delay = try line.number(.delay, in: Policy.delayRange)
    maxDelay = try line.number(.maxDelay, in: Policy.delayRange)
    limit = try line.number(.limit, in: Policy.countRange)
    mebibytes = try line.number(.kdfMemory, in: HashCost.memoryRange)
    passes = try line.number(.kdfPasses, in: HashCost.passesRange)
    wipesAtLimit = line.value(.onLimit).map { $0 == "wipe" }
    pinKind = line.has(.passcode) ? .passcode : line.has(.noPasscode) ? .digits : nil
    backendKind = BackendKind.allCases.first { $0.name == line.value(.backend) }
    (tpm, ownerPasswordFile) = (line.value(.tpm), line.value(.tpmOwnerFile))
    (server, certificateFile) = (line.value(.server), line.value(.serverCA))
  }

  func applied(to base: Settings) throws(UsageError) -> Settings {
    var settings = base
    let policy = preset ?? base.policy
    settings.policy = Policy(
      delayAfter: delayAfter ?? policy.delayAfter, delay: delay ?? policy.delay,
      maxDelay: maxDelay ?? policy.maxDelay, limit: limit ?? policy.limit)
    settings.cost = HashCost(
      mebibytes: mebibytes ?? base.cost.mebibytes, passes: passes ?? base.cost.passes)
    settings.wipesAtLimit = wipesAtLimit ?? base.wipesAtLimit
    settings.pinKind = pinKind ?? base.pinKind
    settings.backend = try backend(over: base.backend)
    return settings
  }

  private func backend(over base: BackendSettings) throws(UsageError) -> BackendSettings {
    let kind = backendKind ?? base.kind
    var backend = kind == base.kind ? base : BackendSettings(kind: kind)
    // --tpm-owner-file is not among these, since it may be for the TPM that the wallet is leaving.
    let needs: [(Option, KeyPath<BackendAbilities, Bool>)] = [
      (.tpm, \.takesOwnerPassword), (.server, \.spendsInvite), (.inviteFile, \.spendsInvite),
      (.serverCA, \.spendsInvite),
    ]
    for (option, ability) in needs
    where optionNames.contains(option.name) && !kind.abilities[keyPath: ability] {
      let able = BackendKind.allCases.filter { $0.abilities[keyPath: ability] }.map(\.name)
      throw UsageError("\(option.name) needs --backend \(able.joined(separator: " or ")).")
    }
    if kind.abilities.takesOwnerPassword {
      backend.address = tpm ?? backend.address
      if let path = ownerPasswordFile, Descriptor.number(in: path) == nil, Path.isFile(path) {
        backend.ownerPasswordPath = Path.absolute(path)
      }
    }
    if kind.abilities.spendsInvite {
      backend.address = try serverAddress(server ?? backend.address)
      if let path = certificateFile {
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
