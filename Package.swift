// swift-tools-version: 6.0
import PackageDescription

// Scripts/build.sh sets this. A plain `swift build` links the ordinary way.
let isTuned: Bool = Context.environment["PINCTL_TUNED"] != nil

// Targets import only from those listed before them.
var targets: [Target] = [
  .systemLibrary(name: "CSodium"),
  .systemLibrary(name: "CUtf8proc"),
  .target(name: "CPlatform"),
  .target(name: "CHugePages"),
  .target(name: "Platform", dependencies: ["CPlatform"]),
  .target(name: "Sodium", dependencies: ["CSodium", "Platform"]),
  .target(name: "Coding", dependencies: ["Sodium"]),
  .target(name: "SecretText", dependencies: ["CUtf8proc", "Sodium"]),
  .target(name: "PinHasher", dependencies: ["Sodium"]),
  .target(name: "SeedPhrase", dependencies: ["SecretText"]),
  .target(name: "Pin", dependencies: ["SecretText"]),
  .target(name: "Lockout", dependencies: ["Coding"]),
  .target(name: "Backend", dependencies: ["Lockout"]),
  .target(name: "Wallet", dependencies: ["Backend", "Pin", "PinHasher", "SeedPhrase"]),
  .target(name: "CommandLineKit", dependencies: ["Platform"]),
  .target(name: "Terminal", dependencies: ["Pin", "SeedPhrase"]),
  .target(name: "Simulation", dependencies: ["Wallet"]),
  .target(name: "Commands", dependencies: ["CommandLineKit", "Simulation", "Terminal"]),
  .executableTarget(
    name: "pinctl", dependencies: ["CHugePages", "Commands"],
    linkerSettings: isTuned
      ? [
        .unsafeFlags(["-static-executable", "-Xlinker", "--wrap=mmap", "-Xlinker", "--wrap=munmap"])
      ] : []),

  .systemLibrary(name: "CTss2"),
  .systemLibrary(name: "CSecret", pkgConfig: "libsecret-1"),
  .systemLibrary(name: "CSystemd"),
  .systemLibrary(name: "CCurl"),
  .systemLibrary(name: "CSQLite"),
  .systemLibrary(name: "CMicrohttpd"),
  .target(name: "ServerAPI", dependencies: ["Backend"]),
  .target(name: "PinServer", dependencies: ["CSQLite", "ServerAPI"]),
  .executableTarget(name: "pinctl-backend-tpm", dependencies: ["Backend", "CTss2"]),
  .executableTarget(name: "pinctl-backend-keyring", dependencies: ["Backend", "CSecret"]),
  .executableTarget(name: "pinctl-backend-server", dependencies: ["CCurl", "ServerAPI"]),
  .executableTarget(name: "pinctl-fingerprint", dependencies: ["Backend", "CSystemd"]),
  .executableTarget(
    name: "pinctl-server", dependencies: ["CMicrohttpd", "CommandLineKit", "PinServer"]),
]

let tested: [String: [Target.Dependency]] = [
  "Backend": [], "CommandLineKit": [], "Lockout": [], "Pin": [], "PinHasher": [],
  "PinServer": ["Simulation"], "SeedPhrase": [], "Simulation": [], "Terminal": [],
  "Wallet": ["Simulation"],
]
targets.append(.target(name: "TestSupport", dependencies: ["Backend"], path: "Tests/TestSupport"))
for (name, more) in tested.sorted(by: { $0.key < $1.key }) {
  targets.append(
    .testTarget(name: name + "Tests", dependencies: [.target(name: name), "TestSupport"] + more))
}
targets.append(.testTarget(name: "EndToEndTests", dependencies: ["Commands", "TestSupport"]))

// Scripts/fuzz.sh sets this, since the target links only together with libFuzzer.
if Context.environment["PINCTL_FUZZ"] != nil {
  targets.append(
    .executableTarget(name: "Fuzz", dependencies: ["Commands", "PinServer"], path: "Tests/Fuzz"))
}

let package: Package = Package(name: "pinctl", targets: targets)
