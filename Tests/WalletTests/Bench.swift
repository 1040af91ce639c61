import Backend
import Lockout
import Pin
import Platform
import Rules
import SeedPhrase
import Simulation
import Sodium
import TestSupport
import Transaction
import WalletFormats

@testable import Wallet

/// A wallet in this process, on a simulated clock.
struct Bench {
  let box: Sandbox
  let clock = SimulatedClock()
  let wallet: Wallet
  var settings = Settings()
  private var service: ServiceThread?

  init(
    policy: Policy = .wallet, wipes: Bool = false, backend: BackendKind = .file,
    wrapBackend: @escaping (any Backend) -> any Backend = { $0 }
  ) throws {
    box = try Sandbox()
    wallet = Wallet(
      at: try Location(name: "w", in: Location.Roots(home: Folder(box.path))), clock: clock,
      wrapBackend: wrapBackend)
    (settings.policy, settings.wipesAtLimit, settings.cost) = (policy, wipes, .cheapest)
    if backend == .system {
      service = try ServiceThread(in: box, clock: clock)
      settings.backend = BackendSettings(kind: .system, address: box.path + "/socket")
    }
    try create()
  }

  var data: Folder { wallet.location.data }
  var state: Folder { wallet.location.state }

  func copy(of folder: Folder) throws -> FolderCopy { try FolderCopy(of: folder, in: box.home) }

  func create() throws {
    try PinSetting(of: wallet).create(
      pin: try pin(rightPin), phrase: try phrases(phrase)[0], custody: .shown,
      settings: settings)
  }
  func pin(_ text: String) throws -> Pin { try Pin(SecretBytes(text.utf8), kind: .digits) }
  func phrases(_ text: String) throws -> [Phrase] {
    try Phrase.readings(of: SecretBytes(text.utf8))
  }

  @discardableResult
  func check(_ text: String) throws -> Unlocked {
    try PinCheck(of: wallet).run(SecretBytes(text.utf8))
  }

  @discardableResult
  func reset(to text: String, with words: String = phrase) throws -> Int? {
    try Reset(of: wallet).run(
      try Recovery(of: wallet, with: try phrases(words)), to: try pin(text), settings: settings
    ).keptCount
  }

  func store(_ name: String, _ value: String, pin: String = rightPin) throws {
    try Secrets(of: wallet, try check(pin)).store(
      name, value: SecretBytes(value.utf8), replacing: true)
  }

  /// The result as the JSON output would name it.
  func outcome(_ body: () throws -> String) -> String {
    do {
      return try body()
    } catch let error as WalletError {
      switch error {
      case .wrongPin: return "wrong-pin"
      case .wrongPhrase: return "wrong-seed"
      case .refused(let status): return status.state == .blocked ? "blocked" : "waiting"
      case .damaged: return "damaged"
      case .notSetUp: return "not-set-up"
      case .unreadable: return "io-error"
      case .needsPhrase: return "needs-phrase"
      case .previewWasStale: return "stale"
      default: return "\(error)"
      }
    } catch let refusal as SignerRefusal {
      return refusal.refusal.rule ?? "warnings"
    } catch let error as BackendError where error.kind == .lost {
      return "damaged"
    } catch SecretsFile.Failure.unknownName, SecretsFile.Failure.removed,
      SecretsFile.Failure.noEarlierValue
    {
      return "bad-input"
    } catch is SystemError {
      return "io-error"
    } catch {
      return error is PinError ? "bad-input" : "\(error)"
    }
  }

  func verify(_ text: String) -> String {
    outcome {
      try check(text)
      return "ok"
    }
  }
}

extension Consent {
  init(text: String, under rulebook: Rulebook = Rulebook()) throws {
    var facts = OwnerFacts()
    facts.payees = PayeeBook(rulebook.payees.map { ($0.name, $0.address) })
    self.init(to: try Preview(TransactionFile(Array(text.utf8), knowing: facts)), under: rulebook)
  }
}
