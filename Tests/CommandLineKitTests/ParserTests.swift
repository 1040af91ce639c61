import CommandLineKit
import Testing

private let name = Option("--name", value: "TEXT", "A name.")
private let loud = Option("--loud", "Shout.")
private let program = Command(
  "tool", "A tool.", example: "tool greet",
  subcommands: [
    Command(
      "greet", "Greet.", arguments: [Argument("WHO", "Whom.")], options: [name, loud],
      example: "tool greet you"),
    Command("run", "Run.", tail: Argument("COMMAND", "What."), example: "tool run -- ls"),
  ])

private func parse(_ line: String) throws -> Invocation {
  var invocation = Invocation(program: program)
  try invocation.parse(line.split(separator: " ").map(String.init))
  return invocation
}

@Test func readsOptionsTheUsualWays() throws {
  #expect(try parse("greet --name a you --name=b=c").value(name) == "b=c")
  #expect(try parse("greet --name - -").value(name) == "-")
  #expect(try parse("greet -- --loud").arguments == ["--loud"])
  #expect(try parse("run -- ls --help --").tail == ["ls", "--help", "--"])
  #expect(
    try parse("greet -h --nonsense").helpOrVersion?.hasPrefix("EXAMPLE:\n  tool greet you") == true)
}

@Test(arguments: [
  ("gret", "Did you mean 'greet'?"), ("greet you --lod", "Did you mean '--loud'?"),
  ("greet", "Missing WHO"),
  ("greet you --name", "Missing a value"), ("greet you --name --loud", "Missing a value"),
  ("greet you --loud=482915", "takes no value"), ("greet you 482915", "Unexpected argument"),
  ("greet you --482915", "Argument 3"), ("greet you -482915", "Argument 3"),
  ("482915", "Unknown command"),
  ("greet you --pin=482915", "'--pin' is not an option"), ("greet you -x", "'-x' is not"),
  ("greet you -correcthorse", "Argument 3"), ("run 482915", "Put -- before"),
  ("run --", "Missing --"),
])
func refusesWithoutRepeatingWhatWasTyped(line: String, expected: String) {
  let message = #expect(throws: UsageError.self) { try parse(line) }?.message ?? ""
  #expect(message.contains(expected), "\(message)")
  #expect(!message.contains("482915"), "\(message)")
}
