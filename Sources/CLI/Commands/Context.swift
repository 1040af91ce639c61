import CommandLineKit

/// What one run of a command works with.
struct Context {
  let invocation: Invocation
  let surroundings: Surroundings
  let input: Input
  let messages: Messages
  let wallets: WalletChoice
  let wording: Wording
  let printer: Printer
  let automaticBackup: AutomaticBackup

  init(
    _ invocation: Invocation, of command: Subcommand, in surroundings: Surroundings, wantsJSON: Bool
  ) {
    self.invocation = invocation
    self.surroundings = surroundings
    input = Input(invocation, in: surroundings)
    messages = Messages(invocation, in: surroundings)
    wallets = WalletChoice(input, messages, hasDefault: command.hasDefaultWallet)
    wording = Wording(invocation: invocation, wallets: wallets)
    printer = Printer(input, messages, wording, wantsJSON: wantsJSON)
    automaticBackup = AutomaticBackup(wallets, messages, wording)
  }

  var unlocker: Unlocker { Unlocker(context: self) }
}
