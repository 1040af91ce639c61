/// What one run of a command works with.
struct Context {
  let surroundings: Surroundings
  let input: Input
  let messages: Messages
  let wallets: WalletChoice
  let wording: Wording
  let printer: Printer
  let automaticBackup: AutomaticBackup
  private let sitsOutWaits: Bool

  /// `usageAdvice` follows a usage error.
  init(_ options: CommonOptions, usageAdvice: String = "", in surroundings: Surroundings) {
    self.surroundings = surroundings
    sitsOutWaits = options.sitsOutWaits
    input = Input(options, in: surroundings)
    messages = Messages(isPlain: options.style.isPlain, in: surroundings)
    wallets = WalletChoice(options.wallet, input, messages)
    wording = Wording(wallets: wallets)
    printer = Printer(
      input, messages, wording, options, usageAdvice: usageAdvice)
    automaticBackup = AutomaticBackup(wallets, messages, wording)
  }

  var unlocker: Unlocker { Unlocker(context: self, sitsOutWaits: sitsOutWaits) }
}
