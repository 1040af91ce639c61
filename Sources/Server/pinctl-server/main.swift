import CommandLineKit
import Glibc
import Platform

Process.harden()
// The database and its journals hold shares.
umask(0o077)
var invocation: Invocation = Invocation(program: program)
do {
  try invocation.parse(Array(CommandLine.arguments.dropFirst()))
} catch {
  perform { _ in throw error }(invocation)
}
if let text = invocation.helpOrVersion {
  perform { _ in try Descriptor.standardOutput.write(text) }(invocation)
}
invocation.run()
