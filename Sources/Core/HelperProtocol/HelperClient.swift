import Backend
import Coding
import Lockout
import Platform
import Sodium

/// Starts a backend's helper for a request, and brings back its reply. A count and the attempt that
/// follows it share one helper.
final class HelperClient {
  /// The pinctl beside which the helper is looked for, if not the running one.
  private let program: String?
  private let settings: BackendSettings
  private let credential: SecretBytes
  private let inherited: [Descriptor]
  private let userCanAnswer: () -> Bool
  private let clock: any Clock
  var writeTimeoutSeconds: Int = BackendAbilities.writeTimeoutSeconds
  /// It has answered a count.
  private var waitingHelper: HelperProcess?

  init(
    _ settings: BackendSettings, credential: SecretBytes?, inherited: [Descriptor],
    userCanAnswer: @escaping () -> Bool, beside program: String?, clock: any Clock = SystemClock()
  ) {
    self.userCanAnswer = userCanAnswer
    self.program = program
    self.clock = clock
    self.settings = settings
    self.credential = credential ?? SecretBytes()
    self.inherited = inherited
  }

  private var name: String { "pinctl-backend-" + settings.kind.name }

  var unusableAnswer: BackendError {
    let path = (try? HelperProcess.find(name, beside: program)) ?? name
    return BackendError(
      .unavailable, "The \(settings.kind.name) helper gave no usable answer.",
      hint: "Check that \(path) runs, and is of the same version as pinctl.")
  }

  func count(_ handle: SecretBytes, meanwhile: () -> Void = {}) throws -> BackendCount {
    var wasLeftWaiting = false
    let reply: HelperReply
    do {
      reply = try ask(
        .count, handle,
        meanwhile: {
          let start = clock.uptime
          meanwhile()
          wasLeftWaiting =
            clock.uptime - start > timeoutSeconds(for: .count) * Instant.second
        })
    } catch  where wasLeftWaiting {
      // As after Ctrl-Z. The helper may have given up on us, so its failure says nothing.
      reply = try ask(.count, handle)
    }
    guard case .backendCount(let backendCount) = reply else { throw unusableAnswer }
    return backendCount
  }

  func ask(
    _ operation: HelperRequest.Operation, _ handle: SecretBytes,
    remember: (SecretBytes) throws -> Void = { _ in }, meanwhile: () -> Void = {}
  ) throws -> HelperReply {
    let helper = try helper(for: operation)
    let request = HelperRequest(
      settings: settings, credential: credential, handle: handle, operation: operation)
    var reply: HelperReply
    do {
      reply = try exchange(with: helper, request.write, meanwhile: meanwhile)
    } catch {
      // It may be between counting a right PIN and clearing it, so it gets to finish.
      if operation.isAttempt { helper.leaveRunning() }
      throw error
    }
    if case .remember(let handle) = reply {
      do {
        try remember(handle)
      } catch {
        // Anything but an empty message calls it off, and lets the helper clean up.
        _ = try? exchange(with: helper) { $0.flag(false) }
        throw error
      }
      reply = try exchange(with: helper) { _ in }
    }
    if case .failed(let error) = reply { throw error }
    if case .count = operation { waitingHelper = helper }
    return reply
  }

  private func helper(for operation: HelperRequest.Operation) throws -> HelperProcess {
    defer { waitingHelper = nil }
    let timeoutSeconds = timeoutSeconds(for: operation)
    if operation.isAttempt, var helper = waitingHelper, helper.takesAnotherRequest() {
      helper.channel.timeoutSeconds = timeoutSeconds
      return helper
    }
    let path = try HelperProcess.find(name, beside: program)
    return try HelperProcess(path: path, inherited: inherited, timeoutSeconds: timeoutSeconds)
  }

  private func timeoutSeconds(for operation: HelperRequest.Operation) -> Int {
    switch operation {
    case .enrol, .attempt: writeTimeoutSeconds
    case .count, .block, .retire, .retireSiblings: settings.kind.abilities.timeoutSeconds
    }
  }

  private func exchange(
    with helper: HelperProcess, _ message: (Writer) -> Void, meanwhile: () -> Void = {}
  ) throws
    -> HelperReply
  {
    do {
      try helper.channel.send(message)
      meanwhile()
      var reply = try helper.channel.receive(HelperReply.init)
      while case .waiting(let reason) = reply {
        let mayWait = reason == .turn || userCanAnswer()
        try helper.channel.send { $0.flag(mayWait) }
        let extraSeconds = reason == .user && mayWait ? HelperWait.secondsForUser : 0
        reply = try helper.channel.receive(extraSeconds: extraSeconds, HelperReply.init)
      }
      return reply
    } catch Channel.Failure.timedOut {
      let seconds = helper.channel.timeoutSeconds
      throw BackendError(
        .unavailable, "The \(settings.kind.name) did not answer within \(seconds) seconds.")
    } catch {
      // The pipe failed, or what came was no reply. The helper ends when its input closes, and unlike
      // a kill that lets it free what it has loaded in a TPM.
      helper.leaveRunning()
      throw unusableAnswer
    }
  }
}
