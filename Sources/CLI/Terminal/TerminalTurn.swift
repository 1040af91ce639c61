import CPlatform
import Glibc
import Platform

/// The right to read keys, among the programs of one shell job. It ends with this value.
///
/// It is a lock on one byte of the terminal's own device, whose offset is the job's process group.
/// So the two ends of a pipeline take turns, and a job that was stopped holds up no other.
struct TerminalTurn {
  private let device: Descriptor?

  /// Waits until no other pinctl of this job is asking. A terminal that we cannot open by its own
  /// name, as after `su`, is locked through standard error if that is the terminal.
  init(on terminal: Descriptor) {
    if let path = TerminalTurn.path(of: terminal),
      let byName = try? Descriptor(open: path, flags: O_RDWR)
    {
      device = byName
    } else if Descriptor.standardError.isTerminal {
      // A copy, since closing it is what gives the lock back.
      device = Descriptor(owning: fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3), "the terminal")
    } else {
      device = nil
    }
    if let device { terminal_lock_byte(device.number, Int(getpgrp())) }
  }

  /// `/dev/tty` is one file for all terminals, and anyone could hold a lock on that.
  private static func path(of terminal: Descriptor) -> String? {
    var (major, minor): (UInt32, UInt32) = (0, 0)
    guard terminal_device_number(terminal.number, &major, &minor) == 0 else { return nil }
    let (pseudoTerminals, consoles): (UInt32, UInt32) = (136, 4)
    if major == pseudoTerminals { return "/dev/pts/\(minor)" }
    return major == consoles && minor < 64 ? "/dev/tty\(minor)" : nil
  }
}

extension Terminal {
  /// Whether there is a terminal, but another program has it and the shell will not hand it over.
  /// So it is in a process substitution, `<(…)`, of an interactive shell.
  package static var isOutOfReach: Bool {
    guard let device = Terminal.device() else { return false }
    // bash runs a substitution as part of itself, where job control is off. It may give the terminal
    // to the command a moment after starting us.
    let hasNoJobControl = terminal_ignores_job_control()
    if hasNoJobControl { SystemClock.sleep(nanoseconds: Instant.second / 10) }
    let owner = tcgetpgrp(device.number)
    guard owner != getpgrp(), owner != -1 else { return false }
    // In a pipeline sudo starts us in the background of a terminal of its own, and hands that over as
    // soon as we touch it.
    if owner == getsid(0), OtherProcess(id: owner).map(isSudo) == true { return false }
    // An ordinary background job stops until `fg`. zsh's substitution is no job, and writes to a pipe.
    return hasNoJobControl || Descriptor.standardOutput.isPipe
  }

  /// sudo at the other end of a pipe reads the terminal too, even when it asks for no password. Each of us
  /// would get some of the keys, and a right PIN would count as wrong.
  package static func refuseIfShared(afterPause: Bool = false) throws(SharedTerminal) {
    guard Descriptor.standardOutput.isPipe else { return }
    // The shell starts the programs of a pipeline one after the other.
    if afterPause { SystemClock.sleep(nanoseconds: Instant.second / 10) }
    if let rival = OtherProcess.besideUs.first(where: isSudo) {
      throw SharedTerminal(program: rival.name)
    }
  }

  private static func isSudo(_ process: OtherProcess) -> Bool {
    ["sudo", "sudo-rs", "doas"].contains(process.name)
  }
}

/// Another program of the pipeline reads the terminal.
package struct SharedTerminal: Error {
  package let program: String
}
