/// Whether an output returns to the wallet that pays. All but verified change counts as leaving.
enum Change: Equatable {
  /// Where in its account an address is.
  struct Place: Equatable {
    let path: String
    let index: UInt32
  }

  /// It does not say that it is change.
  case no
  case verified(Place)
  /// The account derives it, so far past the addresses in use that its wallet may not look there.
  case far(Place)
  /// No account was given.
  case unchecked
  /// The inputs are multisig, and the account is a single key.
  case needsDescriptor
  /// The account does not derive it, and nothing ties its claim to the account or to the inputs.
  case elsewhere
  /// The account derives it, and is not shown to own all of the inputs.
  case besideOtherInputs
  /// It claims the wallet's key, and the wallet would not find it.
  case posing

  var place: Place? { if case .verified(let place) = self { place } else { nil } }

  var farPlace: Place? { if case .far(let place) = self { place } else { nil } }

  /// For the JSON output.
  var word: String { self == .no ? "no" : place == nil ? "claimed" : "verified" }
}

/// Tells real change from outputs that only say so. It takes from a PSBT only the end of each path, as a
/// hint at which address to derive.
struct ChangeChecker {
  /// Whose an input is, for one account.
  private enum Standing {
    case own
    /// Of a single key's type, with no path to try. Whoever owns it, change to that key is not lost.
    case alike
    case unknown, foreign
  }

  private struct Address: Hashable {
    let account: Int
    let chain: Int
    let index: UInt32
  }

  /// Coins at a later address than this would be as good as lost, since no wallet looks so far.
  private static let highestScannedIndex: UInt32 = 10_000
  /// As on a Coldcard.
  private static let widestGap: Int = 200
  /// A wallet owns a script at one address. More are not worth the curve arithmetic.
  private static let addressesTried: Int = 4

  private let accounts: [Account]
  /// Whether no two accounts share their keys.
  private let hasOwnKeys: Bool
  /// Those of the inputs and of the accounts.
  private let knownFingerprints: Set<Bytes>
  /// The type that all inputs have, if that is multisig and no account is.
  private let typeWithoutAccount: ScriptType?
  /// Any coin can claim to be Taproot's, which needs no earlier transaction.
  private let mayPoseAsTaproot: Bool
  /// For each account, what its inputs are.
  private var standings: [Set<Standing>] = []
  /// Among the inputs, and in what was signed before.
  private(set) var highestIndex: Int
  private var derived: [Address: Script] = [:]
  private var derivations: Budget = Budget(Limit.keyDerivations, "keys to derive")

  init(_ file: AccountFile?, inputs: [PSBTInput], highestUsedIndex: Int) throws {
    highestIndex = highestUsedIndex
    accounts = file?.accounts ?? []
    hasOwnKeys = Set(accounts.map(\.lock.rootKeys)).count == accounts.count
    knownFingerprints = Set(inputs.flatMap(\.keyPaths).map(\.masterFingerprint))
      .union(accounts.flatMap(\.fingerprints).map { $0[...] })
    let types = Set(inputs.map(\.type))
    let isUnanswered = types.count == 1 && accounts.allSatisfy(\.lock.type.isSingleKey)
    typeWithoutAccount = isUnanswered ? types.compactMap { $0 }.first { !$0.isSingleKey } : nil
    mayPoseAsTaproot =
      inputs.contains { $0.type == .taproot && !$0.isProven }
      && !accounts.allSatisfy { $0.lock.type == .taproot }
    for account in accounts.indices {
      standings.append(Set(try inputs.map { try standing(of: $0, in: account) }))
    }
  }

  var ownerOfInputs: Account? { standings.firstIndex(of: [.own]).map { accounts[$0] } }

  /// Whether each input is shown not to be the account's. One cosigner's key shows nothing of a multisig.
  var isAnothersPayment: Bool {
    !accounts.isEmpty && typeWithoutAccount == nil && !mayPoseAsTaproot
      && standings.allSatisfy { $0 == [.foreign] }
  }

  /// Bitcoin Core keeps an account for each type in one wallet, and sends change to any of them. A bare
  /// xpub stands for all types too, but no wallet looks at more than one of those.
  private var isPaidByAnotherAccount: Bool {
    hasOwnKeys
      && zip(accounts, standings).contains { $0.lock.type.isSingleKey && $1.contains(.own) }
  }

  mutating func check(_ script: Script, claims: [KeyPathClaim]) throws -> Change {
    guard !claims.isEmpty else { return .no }
    guard !accounts.isEmpty else { return .unchecked }
    for account in accounts.indices where script.possibleTypes.contains(accounts[account].lock.type)
    {
      guard let place = try place(of: script, among: addresses(in: account, for: claims)) else {
        continue
      }
      guard !isAnothersPayment else { return .besideOtherInputs }
      let inputs = standings[account]
      // A single key often pays together with others, and a multisig never does.
      let isAnothers =
        accounts[account].lock.type.isSingleKey
        ? inputs.isSubset(of: [.foreign]) && !isPaidByAnotherAccount : inputs.contains(.foreign)
      guard place.index <= ChangeChecker.highestScannedIndex, !isAnothers else { return .posing }
      guard !inputs.isEmpty, inputs.isSubset(of: [.own, .alike]) else { return .besideOtherInputs }
      return Int(place.index) > highestIndex + ChangeChecker.widestGap
        ? .far(place) : .verified(place)
    }
    if let typeWithoutAccount, script.possibleTypes.contains(typeWithoutAccount) {
      return .needsDescriptor
    }
    return !isAnothersPayment
      && claims.contains { knownFingerprints.contains($0.masterFingerprint) }
      ? .posing : .elsewhere
  }

  private mutating func standing(of input: PSBTInput, in account: Int) throws -> Standing {
    let type = accounts[account].lock.type
    guard let script = input.spent.map({ Script($0.script) }) else { return .unknown }
    guard script.possibleTypes.contains(type), input.type ?? type == type else { return .foreign }
    let candidates = addresses(in: account, for: input.keyPaths)
    guard !candidates.isEmpty else { return input.type?.isSingleKey == true ? .alike : .unknown }
    guard let place = try place(of: script, among: candidates) else { return .foreign }
    if place.index <= ChangeChecker.highestScannedIndex {
      highestIndex = max(highestIndex, Int(place.index))
    }
    return .own
  }

  /// Those that the claims point to.
  private func addresses(in account: Int, for claims: [KeyPathClaim]) -> [Address] {
    var found: [Address] = []
    for claim in claims.prefix(2 * accounts[account].keyCount + ChangeChecker.addressesTried) {
      for (number, chain) in accounts[account].chains.enumerated() {
        guard let index = chain.isRanged ? claim.ending.last : 0,
          chain.steps.isEmpty
            || chain.keys.contains(where: { $0.steps.last == claim.ending.dropLast().last })
        else { continue }
        let address = Address(account: account, chain: number, index: index)
        if !found.contains(address) { found.append(address) }
        if found.count == ChangeChecker.addressesTried { return found }
      }
    }
    return found
  }

  private mutating func place(of script: Script, among candidates: [Address]) throws -> Change
    .Place?
  {
    for address in candidates {
      let account = accounts[address.account]
      let chain = account.chains[address.chain]
      if derived[address] == nil {
        // Taproot derives a second key from the first.
        try derivations.spend(account.lock.type == .taproot ? 2 : account.keyCount)
        derived[address] = account.script(in: chain, at: address.index)
      }
      if derived[address] == script {
        return Change.Place(path: chain.path(to: address.index), index: address.index)
      }
    }
    return nil
  }
}
