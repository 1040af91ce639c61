import JSONOutput
import PlainText
import Rules
import Sodium
import Transaction
import WalletFormats

/// A signer as `signer show` tells it.
struct SignerDescription {
  private let signer: Signer
  /// For each symbol of `--max-per-day`. Nil if only the PIN can tell.
  private let left: [String: Amount]?

  init(_ signer: Signer, spent: [SpendingRecord.Entry]?) {
    self.signer = signer
    left = spent.map { SigningRules.left(under: signer.rules, spent: $0) }
  }

  var text: String {
    let (references, rules) = (signer.references, signer.rules)
    let today = rules.maxPerDay.sorted { $0.key < $1.key }.map { symbol, most in
      ("Left today:", "\(left?[symbol]?.description ?? "unknown") of \(most) \(symbol)")
    }
    let rows: [(String, String)] =
      [
        ("Command:", command.map(SignerDescription.quoted).joined(separator: " ")),
        ("Secret:", "'\(signer.name)', as " + delivery), ("Folder:", signer.folder),
        ("HOME:", signer.home), ("Expects:", signer.expected.joined(separator: ", ")),
      ] + [references.network].compactMap { $0.map { ("Network:", $0) } }
      + files.map { ($0.label, "SHA-256 " + $0.digest) }
      + (rules.options.isEmpty ? ["none"] : rules.options).map { ("Rule:", $0) } + today
    return rows.map { $0.padded(to: 12) + $1.visible + "\n" }.joined()
  }

  var json: JSON {
    let (rules, texts) = (signer.rules, { (all: [String]) in JSON.list(all.map(JSON.text)) })
    let digests = { (label: String) in files.filter { $0.label == label }.map(\.digest) }
    return .object([
      "name": .text(signer.name), "command": texts(command), "delivery": .text(delivery),
      "folder": .text(signer.folder), "home": .text(signer.home), "expect": texts(signer.expected),
      "network": .text(signer.references.network), "account": .text(digests("Account:").first),
      "abi": texts(digests("ABI:")), "tokens": texts(digests("Tokens:")),
      "strict": .flag(rules.isStrict || rules.hasLimit || rules.paysOnlyPayees),
      "chains": texts(rules.chainIDs), "known_payees": .flag(rules.paysOnlyPayees),
      "max_amount": .object(rules.maxAmount.mapValues(JSON.text)),
      "max_per_day": .object(rules.maxPerDay.mapValues(JSON.text)),
      "left_today": left.map { .object($0.mapValues { .text("\($0)") }) } ?? .text(nil),
      "locked": .flag(rules.isLocked),
    ])
  }

  private var command: [String] {
    [signer.program] + signer.arguments.map { String(decoding: $0, as: UTF8.self) }
  }

  private var delivery: String {
    switch signer.delivery {
    case .file(let placeholder): "the file " + placeholder
    case .standardInput: "standard input"
    case .variable(let name): "the variable " + name
    }
  }

  /// By their digests, which `sha256sum` can compare with the files at hand.
  private var files: [(label: String, digest: String)] {
    let references = signer.references
    let all = [
      ("Account:", references.account.map { [$0] } ?? []), ("ABI:", references.abis),
      ("Tokens:", references.tokenLists),
    ]
    return all.flatMap { label, files in files.map { (label, Digest.publicSHA256($0).hex) } }
  }

  /// So that it is clear where an argument ends.
  private static func quoted(_ word: String) -> String {
    let isPlain = word.allSatisfy { $0.isLetter || $0.isNumber || "-_./:={}+,@%".contains($0) }
    return isPlain && !word.isEmpty ? word : "'" + word.replacing("'", with: "'\\''") + "'"
  }
}
