// swift-tools-version: 6.0
import PackageDescription

// Scripts/build.sh sets this. A plain `swift build` links the ordinary way.
let isTuned: Bool = Context.environment["PINCTL_TUNED"] != nil

// Targets import only from those listed before them.
var targets: [Target] = [
  .systemLibrary(name: "CSodium"),
  .target(name: "CPlatform"),
  .target(name: "CHugePages"),
  .target(name: "Platform", dependencies: ["CPlatform"]),
  .target(name: "Sodium", dependencies: ["CSodium", "Platform"]),
  .target(name: "Coding", dependencies: ["Sodium"]),
  .target(name: "PinHasher", dependencies: ["Sodium"]),
]

let package: Package = Package(name: "pinctl", targets: targets)
