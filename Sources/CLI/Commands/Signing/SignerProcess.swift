import Glibc
import PlainText
import Platform
import Sodium
import WalletFormats

/// One run of a signer's program. It takes nothing from pinctl's caller, who may be trusted less than the
/// owner who set it. pinctl stays, since all that the program prints must pass the mask.
struct SignerProcess {
  struct Result {
    let status: Int32
    let output: SecretBytes
    /// Not masked. Empty if they were passed on.
    let errors: SecretBytes
  }

  /// The program never ran, and so got nothing.
  struct NotStarted: Error {
    let cause: any Error
  }

  /// Twice a transaction at its limit, which hexadecimal takes, and as much again.
  private static let outputLimit: Int = 64 << 20

  /// For a filter that is still passing the program's output on. An agent may hold that pipe for good.
  private static let secondsAfterEnd: Int = 3

  var arguments: [[UInt8]] = []
  var folder: String = "/"
  var input: SecretBytes = SecretBytes()
  /// They become its descriptors from 3 on.
  var files: [SecretBytes] = []
  /// A `NAME=value` with a NUL at its end.
  var variable: SecretBytes = SecretBytes()
  /// Without a terminal, a program cannot ask for anything.
  var sharesTerminal: Bool = false
  /// Where its errors go as they come. Nil keeps them for the result.
  var errorOutput: Descriptor?
  /// Output after which the program would hang, so that it is ended.
  var lastWords: String?
  private let signer: Signer
  private let mask: SecretMask

  init(of signer: Signer, hiding secret: SecretBytes) {
    self.signer = signer
    mask = SecretMask(secret)
  }

  /// An interrupt goes on to the program, and once that has ended is thrown as a `Report`.
  func run() throws -> Result { try Process.catchingInterrupts(during: runToEnd) }

  private func runToEnd() throws -> Result {
    let (child, pipes) = try start()
    let (output, errors) = (SecretBytes(), SecretBytes())
    var (open, errorMask, hasPassedInterrupt) = (pipes, mask, false)
    var deadline: Int?
    func passErrors(_ bytes: SecretBytes, isEnd: Bool) {
      guard let errorOutput else { return errors.append(contentsOf: bytes) }
      // If they cannot be written, there is nowhere left to say so.
      try? errorOutput.write(errorMask.pass(bytes, isEnd: isEnd))
    }

    while true {
      if let signal = Process.interrupt, !hasPassedInterrupt {
        child.sendToGroup(signal)
        hasPassedInterrupt = true
      }
      let now = SystemClock().uptime
      if deadline == nil, child.hasEnded {
        deadline = now + SignerProcess.secondsAfterEnd * Instant.second
      }
      let ready = open.filter { $0.isReadable(withinMilliseconds: 0) }
      if let deadline, now >= deadline || (ready.isEmpty && open.first !== pipes[0]) { break }
      if ready.isEmpty { Descriptor.waitForInput(from: open, milliseconds: open.isEmpty ? 1 : 20) }
      for pipe in ready {
        let bytes = SecretBytes()
        if try bytes.append(upTo: 4000, pipe.read) == 0 { open.removeAll { $0 === pipe } }
        if pipe === pipes[0] {
          output.append(contentsOf: bytes)
        } else {
          passErrors(bytes, isEnd: false)
        }
      }
      guard output.count + errors.count <= SignerProcess.outputLimit else {
        child.sendToGroup(SIGKILL)
        throw Report(
          because: .programFailed,
          "The signer printed more than \(byteSize(SignerProcess.outputLimit)).",
          hint: "It was ended, and none of that is shown.")
      }
      if let lastWords, SecretBytes(output.suffix(1000)).holds(SecretBytes(lastWords.utf8)[...]) {
        child.sendToGroup(SIGKILL)
      }
    }
    passErrors(SecretBytes(), isEnd: true)
    if let signal = Process.interrupt { throw Report(caughtSignal: signal) }
    if open.first === pipes[0] {
      try? errorOutput?.write(
        "Warning: Something that the signer started still holds its output, which may be cut short.\n"
      )
    }
    return Result(status: child.wait(), output: output, errors: errors)
  }

  /// Returns the pipes of its output and its errors too. The ends to write to close with this call.
  private func start() throws(NotStarted) -> (Child, [Descriptor]) {
    do {
      let (output, errors) = (try Descriptor.pipe(), try Descriptor.pipe())
      let sealed = try ([input] + files).map { try $0.withBytes(Descriptor.sealedMemoryFile) }
      let variables = ["PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "HOME=" + signer.home]
        .map { Array($0.utf8) }
        .filter { !variable.starts(with: $0.prefix { $0 != UInt8(ascii: "=") } + "=".utf8) }
      let child = try variable.withBytes { entry in
        do throws(SystemError) {
          return try Child(
            signer.program, rawArguments: arguments, environment: variables,
            extraEntry: entry.isEmpty ? nil : entry.baseAddress,
            descriptors: [sealed[0], output.writer, errors.writer] + sealed.dropFirst(),
            folder: folder, sharesTerminal: sharesTerminal)
        } catch {
          throw Report(cannotRun: error.code, hint: "A script needs a #! line.")
        }
      }
      return (child, [output.reader, errors.reader])
    } catch {
      throw NotStarted(cause: error)
    }
  }
}

extension SecretBytes {
  /// The last line that has text, for a message. Mask it first.
  var lastLine: String {
    let line = split { $0 == 0x0a || $0 == 0x0d }.last { $0.contains { $0 > 0x20 } }
    return String(decoding: line?.prefix(500) ?? self[..<0], as: UTF8.self)
  }
}
