// swift-tools-version: 6.1
import Foundation
import PackageDescription

// Each target lists every module that it imports, and Scripts/test.sh has the build check that.
// Imports point only to targets that are listed earlier.

func systemLibrary(_ name: String, pkgConfig: String? = nil) -> Target {
  .systemLibrary(name: name, path: "Sources/C/\(name)", pkgConfig: pkgConfig)
}

func module(_ name: String, in folder: String, imports: [Target.Dependency] = []) -> Target {
  .target(name: name, dependencies: imports, path: "Sources/\(folder)/\(name)")
}

/// A module whose loops the tests run so often that optimising it saves more time than it takes.
func hotModule(_ name: String, imports: [Target.Dependency]) -> Target {
  .target(
    name: name, dependencies: imports, path: "Sources/Core/\(name)",
    swiftSettings: [.unsafeFlags(["-O"], .when(configuration: .debug))])
}

func program(
  _ name: String, in folder: String, imports: [Target.Dependency], linking: [LinkerSetting] = []
) -> Target {
  .executableTarget(
    name: name, dependencies: imports, path: "Sources/\(folder)/\(name)", linkerSettings: linking)
}

func tests(_ name: String, imports: [Target.Dependency]) -> Target {
  .testTarget(name: name, dependencies: imports)
}

// Scripts/build.sh sets this. A plain `swift build` links the ordinary way.
let isTuned: Bool = Context.environment["PINCTL_TUNED"] != nil
let tunedLinking: LinkerSetting = .unsafeFlags([
  "-static-executable", "-Xlinker", "--wrap=mmap", "-Xlinker", "--wrap=munmap",
])

/// Botan 2 is past its end of life, and serves only where there is no Botan 3, as on Debian 12.
let botan: String = {
  let probe = try? Process.run(
    URL(filePath: "/usr/bin/env"), arguments: ["pkg-config", "--exists", "botan-3"])
  probe?.waitUntilExit()
  return probe?.terminationStatus == 0 ? "botan-3" : "botan-2"
}()

let c: [Target] = [
  systemLibrary("CBotan", pkgConfig: botan),
  systemLibrary("CCurl"),
  systemLibrary("CMicrohttpd"),
  systemLibrary("CSQLite"),
  systemLibrary("CSecp256k1"),
  systemLibrary("CSecret", pkgConfig: "libsecret-1"),
  systemLibrary("CSodium"),
  systemLibrary("CSystemd"),
  systemLibrary("CTss2"),
  systemLibrary("CUtf8proc"),
  systemLibrary("CZxcvbn"),
  module("CHugePages", in: "C"),
  module("CJSONReader", in: "C"),
  module("CPlatform", in: "C"),
]

let core: [Target] = [
  module("PlainText", in: "Core"),
  module("JSONOutput", in: "Core"),
  module("Platform", in: "Core", imports: ["CPlatform"]),
  hotModule("Sodium", imports: ["CPlatform", "CSodium", "Platform"]),
  hotModule("Coding", imports: ["Platform", "Sodium"]),
  module("SecretText", in: "Core", imports: ["CUtf8proc", "Sodium"]),
  module("PinHasher", in: "Core", imports: ["CHugePages", "CSodium", "Sodium"]),
  hotModule("SeedPhrase", imports: ["SecretText", "Sodium"]),
  hotModule("Pin", imports: ["CSodium", "CZxcvbn", "SecretText", "SeedPhrase", "Sodium"]),
  module(
    "Transaction", in: "Core",
    imports: [
      "CBotan", "CJSONReader", "CSecp256k1", "JSONOutput", "PlainText", "SecretText", "Sodium",
    ]),
  module("Lockout", in: "Core", imports: ["Coding", "Platform", "Sodium"]),
  module("Backend", in: "Core", imports: ["Coding", "Lockout", "Platform", "Sodium"]),
  module(
    "HelperProtocol", in: "Core", imports: ["Backend", "Coding", "Lockout", "Platform", "Sodium"]),
  module(
    "SystemProtocol", in: "Core",
    imports: ["Backend", "Coding", "HelperProtocol", "Lockout", "Platform", "Sodium"]),
  module(
    "WalletFormats", in: "Core",
    imports: [
      "Backend", "Coding", "Lockout", "Pin", "PinHasher", "Platform", "SeedPhrase", "Sodium",
    ]),
  module("Rules", in: "Core", imports: ["Transaction", "WalletFormats"]),
  module(
    "Wallet", in: "Core",
    imports: [
      "Backend", "Coding", "HelperProtocol", "JSONOutput", "Lockout", "Pin", "PinHasher",
      "PlainText", "Platform", "Rules", "SeedPhrase", "Sodium", "SystemProtocol", "Transaction",
      "WalletFormats",
    ]),
]

let cli: [Target] = [
  module("CommandLineKit", in: "CLI", imports: ["PlainText", "Platform"]),
  module(
    "Terminal", in: "CLI",
    imports: ["CPlatform", "Pin", "PlainText", "Platform", "SecretText", "SeedPhrase", "Sodium"]),
  module("Desktop", in: "CLI", imports: ["CPlatform", "Platform", "Sodium"]),
  module("Verdicts", in: "CLI", imports: ["PlainText"]),
  module("Audit", in: "CLI", imports: ["CPlatform", "PlainText", "Platform", "Verdicts"]),
  module(
    "Simulation", in: "CLI",
    imports: [
      "Backend", "Coding", "Lockout", "Pin", "PinHasher", "PlainText", "Platform", "SeedPhrase",
      "Sodium", "Verdicts", "Wallet", "WalletFormats",
    ]),
  module(
    "Commands", in: "CLI",
    imports: [
      "Audit", "Backend", "Coding", "CommandLineKit", "Desktop", "HelperProtocol", "JSONOutput",
      "Lockout", "Pin", "PinHasher",
      "PlainText", "Platform", "Rules", "SecretText", "SeedPhrase", "Simulation", "Sodium",
      "SystemProtocol", "Terminal", "Transaction", "Verdicts", "Wallet", "WalletFormats",
    ]),
  program(
    "pinctl", in: "CLI", imports: ["Commands"], linking: isTuned ? [tunedLinking] : []
  ),
]

let server: [Target] = [
  module("ServerAPI", in: "Server", imports: ["Backend", "Lockout", "Sodium"]),
  module(
    "PinServer", in: "Server",
    imports: [
      "Backend", "CSQLite", "Coding", "HelperProtocol", "Lockout", "PlainText", "Platform",
      "ServerAPI", "Sodium", "SystemProtocol",
    ]),
  program(
    "pinctl-system", in: "Server",
    imports: [
      "Backend", "CSystemd", "CommandLineKit", "HelperProtocol", "PinServer", "PlainText",
      "Platform",
    ]),
  program(
    "pinctl-server", in: "Server",
    imports: [
      "Backend", "CMicrohttpd", "CPlatform", "CommandLineKit", "JSONOutput", "Lockout", "PinServer",
      "PlainText",
      "Platform", "ServerAPI", "Sodium",
    ]),
]

let signer: [Target] = [
  module(
    "Keystore", in: "Signer",
    imports: ["CBotan", "CSecp256k1", "CSodium", "SecretText", "Sodium", "Transaction"]),
  program(
    "pinctl-sign-ethereum", in: "Signer",
    imports: [
      "CHugePages", "CSodium", "CommandLineKit", "JSONOutput", "Keystore", "PlainText", "Platform",
      "Sodium", "Transaction",
    ], linking: isTuned ? [tunedLinking] : []),
]

let helpers: [Target] = [
  program(
    "pinctl-backend-keyring", in: "Helpers",
    imports: ["Backend", "CSecret", "Coding", "HelperProtocol", "Platform", "Sodium"]),
  program(
    "pinctl-backend-server", in: "Helpers",
    imports: ["Backend", "CCurl", "HelperProtocol", "Lockout", "Platform", "ServerAPI", "Sodium"]),
  program(
    "pinctl-backend-tpm", in: "Helpers",
    imports: ["Backend", "CTss2", "Coding", "HelperProtocol", "Lockout", "Platform", "Sodium"]),
  program(
    "pinctl-fingerprint", in: "Helpers",
    imports: ["CSystemd", "HelperProtocol", "PlainText", "Platform"]),
]

let testing: [Target] = [
  .target(
    name: "TestSupport", dependencies: ["Backend", "CSodium", "Lockout", "Platform", "Sodium"],
    path: "Tests/TestSupport"),
  tests("AuditTests", imports: ["Audit"]),
  tests(
    "BackendTests",
    imports: [
      "Backend", "HelperProtocol", "Lockout", "Platform", "Simulation", "Sodium", "SystemProtocol",
      "TestSupport",
    ]),
  tests("CodingTests", imports: ["Coding", "Platform", "Sodium", "TestSupport"]),
  tests(
    "CommandsTests",
    imports: [
      "CommandLineKit", "Commands", "JSONOutput", "Lockout", "PlainText", "Platform", "Sodium",
      "TestSupport",
      "Wallet",
      "WalletFormats",
    ]),
  tests("CommandLineKitTests", imports: ["CommandLineKit"]),
  tests(
    "EndToEndTests",
    imports: [
      "Backend", "Coding", "CommandLineKit", "Commands", "Lockout", "Pin", "Platform", "Sodium",
      "SystemProtocol", "TestSupport", "WalletFormats",
    ]),
  tests("KeyringProviderTests", imports: ["Platform", "TestSupport"]),
  tests("KeystoreTests", imports: ["Keystore", "Sodium", "TestSupport", "Transaction"]),
  tests("LockoutTests", imports: ["Lockout", "Platform"]),
  tests("PinHasherTests", imports: ["PinHasher", "Sodium", "TestSupport"]),
  tests(
    "PinServerTests",
    imports: [
      "Backend", "HelperProtocol", "Lockout", "PinServer", "Platform", "ServerAPI", "Simulation",
      "Sodium",
      "SystemProtocol", "TestSupport",
    ]),
  tests("PinTests", imports: ["Pin", "Sodium", "TestSupport"]),
  tests("PlainTextTests", imports: ["PlainText"]),
  tests("PlatformTests", imports: ["Platform", "TestSupport"]),
  tests("SeedPhraseTests", imports: ["SeedPhrase", "Sodium", "TestSupport"]),
  tests("SimulationTests", imports: ["Platform", "Simulation"]),
  tests("SodiumTests", imports: ["Platform", "Sodium"]),
  tests("TerminalTests", imports: ["Terminal"]),
  tests(
    "TransactionTests",
    imports: [
      "JSONOutput", "PlainText", "Rules", "SecretText", "Sodium", "TestSupport", "Transaction",
      "WalletFormats",
    ]),
  tests(
    "WalletTests",
    imports: [
      "Backend", "Coding", "Lockout", "Pin", "PinHasher", "PinServer", "Platform", "Rules",
      "SeedPhrase", "Simulation",
      "Sodium", "TestSupport", "Transaction", "Wallet", "WalletFormats",
    ]),
]

// One folder holds the fuzz targets, for libFuzzer's program and for the test that replays the corpus.
let fuzzImports: [Target.Dependency] = [
  "Backend", "Coding", "CommandLineKit", "Commands", "HelperProtocol", "Keystore", "Lockout",
  "Pin", "PinServer",
  "Platform", "SecretText", "SeedPhrase", "ServerAPI", "Simulation", "Sodium", "SystemProtocol",
  "Transaction",
  "WalletFormats",
]
// Scripts/fuzz.sh sets this, since the program links only together with libFuzzer.
let fuzzing: Target =
  Context.environment["PINCTL_FUZZ"] != nil
  ? .executableTarget(
    name: "Fuzz", dependencies: fuzzImports, path: "Tests/Fuzz",
    exclude: ["Corpus", "CorpusTests.swift"])
  : .testTarget(
    name: "FuzzTests", dependencies: fuzzImports + ["TestSupport"], path: "Tests/Fuzz",
    exclude: ["Corpus", "main.swift"])

let shipped: [Target] = c + core + cli + server + signer + helpers
let package: Package = Package(
  name: "pinctl", targets: isTuned ? shipped : shipped + testing + [fuzzing],
  cxxLanguageStandard: .cxx17)
