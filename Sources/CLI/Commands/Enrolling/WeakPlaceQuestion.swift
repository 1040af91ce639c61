import Backend
import Pin
import Terminal
import Wallet
import WalletFormats

/// Stands between secrets and a PIN that a copy of the home gives away.
struct WeakPlaceQuestion {
  let context: Context
  /// Whether somebody has typed the PIN, and so can be asked.
  let hasPerson: Bool

  /// Returns safer settings, or the same if the owner insists. `advice` is for a script.
  func ask(about settings: Settings, advice: String) throws -> Settings {
    guard hasPerson, !context.printer.wantsJSON, let terminal = context.input.terminalIfAny() else {
      throw Report(
        because: .weakPlace,
        "With the file backend, a copy of your home gives a PIN of digits away, and the secrets behind it. Nothing was changed.",
        hint: advice + ", or insist with --allow-weak.")
    }
    terminal.say(
      "This wallet's count of wrong PINs lies in your home, where any copy takes it along.")
    terminal.say(
      "With such a copy, six digits can fall within an hour, and your secrets with them.")
    let offersSystem = context.isSystemUsual
    if offersSystem {
      terminal.say("  s    Let the system service keep the count, and choose a new PIN")
    }
    terminal.say("  p    Use a generated passcode in place of the digits")
    terminal.say("  yes  Keep the digits here all the same")
    terminal.say("  no   Stop, and change nothing")
    var safer = settings
    while true {
      let usual = offersSystem ? "s" : "p"
      let answer = try terminal.askForWord("Which? [\(usual)] ")
      switch answer.isEmpty ? usual : answer {
      case "s" where offersSystem:
        safer.backend = BackendSettings(kind: .system)
        return safer
      case "p":
        safer.pinKind = .passcode
        return safer
      case "yes": return settings
      case "n", "no": throw Cancelled()
      default: terminal.say("Type \(offersSystem ? "s, " : "")p or the whole word yes.")
      }
    }
  }
}

extension Context {
  /// The one command after which a copy of the home no longer gives the PIN away.
  var mendingCommand: String {
    wording.command(
      isSystemUsual ? "set-pin --backend system" : "set-pin --passcode --generate-pin")
  }

  var noticeOfWeakPlace: String {
    "A copy of your home gives this PIN away, and the secrets behind it. \(mendingCommand) mends that."
  }
}

extension NewPinOptions {
  /// For a change that may move secrets behind such a PIN. Nil unless the owner has chosen safer settings.
  func settings(
    inPlaceOf asked: Settings, for wallet: Wallet, _ unlocked: Unlocked, hasPerson: Bool,
    in context: Context
  ) throws -> Settings? {
    guard asked.fallsToACopy, !unlocked.status.settings.fallsToACopy, !allowsWeak,
      Destruction(of: wallet).countSecrets(unlocked) != 0
    else { return nil }
    let question = WeakPlaceQuestion(context: context, hasPerson: hasPerson)
    let chosen = try question.ask(
      about: asked, advice: "Add --passcode, or choose another --backend")
    guard chosen == asked else { return chosen }
    WeakPlace(of: wallet).noteOwnerTold()
    return nil
  }
}
