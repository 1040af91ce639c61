import PlainText
import Rules
import Transaction
import Wallet
import WalletFormats

extension Refusal {
  /// `owner` says whose rule it is, after a space.
  fileprivate func sentence(owner: String = "") -> String {
    if isInVain { return "Refused. \(reason)." }
    guard let rule else { return "Refused, since nobody is here to type yes and \(reason)." }
    return "The rule \(rule)\(owner) refuses this: \(reason)."
  }

  /// It ends in a space, or is empty if a person would be refused too.
  var wayForPerson: String {
    rule == nil && !isInVain ? "A person who types the PIN can accept them. " : ""
  }
}

extension Report {
  init(_ refusal: Refusal, of preview: Preview, hint: String) {
    self.init(refusal, hint: hint)
    fields.merge(preview.fields) { own, _ in own }
  }

  fileprivate init(_ refusal: Refusal, owner: String = "", hint: String) {
    self.init(
      because: refusal.rule == nil ? .warning : .rule, refusal.sentence(owner: owner), hint: hint)
    fields = [
      "rule": .text(refusal.rule),
      "refused_warnings": .list(refusal.warnings.map { .text($0.rawValue) }),
    ]
  }
}

extension Wording {
  func describe(_ error: SignerRefusal) -> Report {
    let (name, refusal) = (error.name, error.refusal)
    var hint = "\(command("signer show \(name)")) has the rules."
    if error.isOfRelease {
      hint = "Use \(command("sign \(name) FILE")). " + hint + " 'signer set --drop' takes one away."
    } else if refusal.isInVain {
      hint = "Check what made the file."
    } else if let remedy = refusal.remedy {
      hint =
        "Read the preview first. To let all such pass, run \(command("signer set \(name) \(remedy)"))."
    } else if refusal.rule != "--known-payees", refusal.warnings == [.unknownCall] {
      hint += " For a contract that you trust, such as a router, 'signer set' has --allow-call."
    } else if refusal.rule == "--known-payees" {
      hint += " \(command("payee add")) adds a payee."
    }
    return Report(
      refusal, owner: " of '\(name)'",
      hint: "No attempt was spent. " + refusal.wayForPerson + hint)
  }

  func describe(_ failure: Rulebook.Failure) -> Report {
    switch failure {
    case .unknownSigner:
      Report(
        because: .noSuchSigner, "There is no signer of that name.",
        hint: "See \(command("signer list")), or make one with \(command("signer set")).")
    case .unknownPayee:
      Report(
        because: .noSuchPayee, "There is no payee of that name.",
        hint: "See \(command("payee list")).")
    case .payeeNameTaken:
      Report(
        because: .exists, "A payee of that name exists.",
        hint: "To change its address, first run \(command("payee remove NAME")).")
    case .addressTaken(let name):
      Report(
        because: .exists, "That address is the payee '\(name)' already.",
        hint: "Nothing was changed.")
    case .full:
      Report(
        because: .pastLimit,
        "A wallet holds at most \(Rulebook.payeeLimit) payees, and \(byteSize(Rulebook.sizeLimit)) of "
          + "signers and payees together.",
        hint: "Remove some, or give --abi the ABI alone in place of a whole artifact.")
    }
  }

  func describeNeedForPhrase(toChange lockedNames: [String], hint: String) -> Report {
    let names = lockedNames.map { "'\($0)'" }.joined(separator: ", ")
    return Report(
      because: .phraseNeeded,
      "This touches the lock of \(names), and so takes the wallet's seed phrase.",
      hint: "Nothing was changed. " + hint)
  }
}
