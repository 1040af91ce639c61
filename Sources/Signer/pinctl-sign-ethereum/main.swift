import CSodium
import CommandLineKit
import Glibc
import JSONOutput
import Keystore
import PlainText
import Platform
import Transaction

func failure(for error: any Error) -> Failure {
  switch error {
  case let failure as Failure: failure
  case let error as UsageError: Failure(.usage, error.message)
  case let error as Unsignable: Failure(.badInput, "Nothing was signed: \(error.reason).")
  case let error as PastLimit: Failure(.badInput, "Nothing was signed: it has \(error.excess).")
  case KeystoreError.unreadable(let fault): Failure(.badInput, "The keystore \(fault).")
  case KeystoreError.wrongPassword:
    Failure(
      .badInput,
      "The stored password does not open this keystore. The PIN is not at fault. "
        + "Check --keystore, or store its password with 'pinctl secret set'.")
  case KeystoreError.outOfMemory: Failure(.outOfMemory, Failure.Result.outOfMemory.exit.meaning)
  case let error as SystemError: Failure(.ioError, error.message)
  default: Failure(.ioError, "It failed with \(type(of: error)).")
  }
}

Process.harden()
var invocation: Invocation = Invocation(program: program)
do {
  // The libraries leave parts of the key and the password in their stack frames.
  defer { sodium_stackzero(256 << 10) }
  try invocation.parse(Process.arguments)
  try Descriptor.standardOutput.write(try run(invocation))
} catch {
  let failure = failure(for: error)
  let advice = failure.result == .usage ? invocation.path.usageAdvice : ""
  try? Descriptor.standardError.write("Error: \(failure.message.visible)\n\(advice)")
  if Process.arguments.contains(Option.json.name) {
    let fields: [String: JSON] = [
      "result": .text(failure.result.rawValue), "message": .text(failure.message),
    ]
    try? Descriptor.standardOutput.write(JSON.object(fields).encoded() + "\n")
  }
  exit(failure.result.exit.status)
}
