import Platform

/// The streams and variables that a command runs with. Tests supply their own.
struct Surroundings {
  var standardInput: Descriptor = .standardInput
  var standardOutput: Descriptor = .standardOutput
  var standardError: Descriptor = .standardError
  /// An empty variable counts as unset.
  var environment: (String) -> String? = Process.environment
  /// The command line byte for byte, for a command that passes a part of it on.
  var rawArguments: [[UInt8]] = Process.rawArguments

  var hasDisplay: Bool { (environment("WAYLAND_DISPLAY") ?? environment("DISPLAY")) != nil }
}
