import CMicrohttpd
import CommandLineKit
import Glibc
import PinServer
import PlainText
import Platform

func fail(_ message: String, status: Int32, advice: String = "") -> Never {
  try? Descriptor.standardError.write("Error: \(message.visible)\n\(advice)")
  exit(status)
}

Process.harden()
DebugSwitches.turnOff()
// GnuTLS has read its own switch already, and would print session keys into our log.
gnutls_global_set_log_level(0)
// The database and its journals hold shares.
umask(0o077)
var invocation: Invocation = Invocation(program: program)
do {
  try invocation.parse(Process.arguments)
  try run(invocation)
} catch let error as UsageError {
  fail(error.message, status: 64, advice: invocation.path.usageAdvice)
} catch let error as ServerError {
  fail(error.message, status: error.exitStatus)
} catch let error as SystemError {
  fail(error.message, status: 74)
} catch let error as FileLock.HolderStopped {
  fail("Process \(error.processID) is writing to that folder, and is stopped.", status: 69)
} catch {
  fail("pinctl-server failed with \(type(of: error)).", status: 74)
}
