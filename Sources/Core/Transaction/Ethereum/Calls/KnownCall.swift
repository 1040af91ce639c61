/// A call whose meaning is built in.
struct KnownCall: Sendable {
  enum Meaning: Equatable {
    case token(TokenCall)
    /// With the words for it. They lead to its last address, if it has one.
    case control(String)
    case execTransaction, multiSend, approveHash
  }

  /// Safe's own, and those of OpenZeppelin's Ownable and proxies.
  private static let controlChanges: [String: String] = [
    "addOwnerWithThreshold(address owner, uint256 threshold)": "add an owner of the Safe",
    "removeOwner(address prevOwner, address owner, uint256 threshold)":
      "remove an owner of the Safe",
    "swapOwner(address prevOwner, address oldOwner, address newOwner)":
      "replace an owner of the Safe by another",
    "changeThreshold(uint256 threshold)": "set how many owners must sign",
    "enableModule(address module)": "add a module, which can spend with no signature",
    "disableModule(address prevModule, address module)": "remove a module of the Safe",
    "setGuard(address guard)": "set the Safe's guard",
    "setModuleGuard(address moduleGuard)": "set the guard of the Safe's modules",
    "setFallbackHandler(address handler)": "set the Safe's fallback handler",
    "changeMasterCopy(address masterCopy)": "replace the Safe's code",
    "transferOwnership(address newOwner)": "give the contract a new owner",
    "acceptOwnership()": "become the contract's owner",
    "renounceOwnership()": "leave the contract without an owner",
    "changeAdmin(address newAdmin)": "give the proxy a new admin",
    "changeProxyAdmin(address proxy, address newAdmin)": "give a proxy a new admin",
    "upgradeTo(address implementation)": "replace the contract's code",
    "upgradeToAndCall(address implementation, bytes data)":
      "replace the contract's code, and run it",
    "upgrade(address proxy, address implementation)": "replace a proxy's code",
    "upgradeAndCall(address proxy, address implementation, bytes data)":
      "replace a proxy's code, and run it",
  ]

  private static let execTransaction: String = """
    execTransaction(address to, uint256 value, bytes data, uint8 operation, uint256 safeTxGas, \
    uint256 baseGas, uint256 gasPrice, address gasToken, address refundReceiver, bytes signatures)
    """

  private static let moduleCall: String = "(address to, uint256 value, bytes data, uint8 operation)"

  private static let bySelector: [[UInt8]: KnownCall] = {
    let all: [(String, Meaning)] =
      TokenCall.allCases.map { ($0.rawValue, .token($0)) }
      + controlChanges.map { ($0.key, .control($0.value)) }
      + [
        (execTransaction, .execTransaction), ("multiSend(bytes transactions)", .multiSend),
        ("approveHash(bytes32 hash)", .approveHash),
        ("execTransactionFromModule" + moduleCall, .execTransaction),
        ("execTransactionFromModuleReturnData" + moduleCall, .execTransaction),
      ]
    let calls = all.map { KnownCall(function: ABIFunction(builtIn: $0), meaning: $1) }
    return Dictionary(uniqueKeysWithValues: calls.map { ($0.function.selector, $0) })
  }()

  let function: ABIFunction
  let meaning: Meaning

  var isOfToken: Bool {
    if case .token(let call) = meaning { call != .approveThroughPermit2 } else { false }
  }

  /// Some tokens have read bytes past a call's end as its sender, so only one that is known may have a tag.
  func fits(_ decoded: DecodedCall, at target: Asset) -> Bool {
    guard isOfToken else { return true }
    guard decoded.trailingBytes == 0 || !target.isUnknown else { return false }
    return meaning != .token(.sendManyOfEach)
      || decoded.arguments.numbers("ids").count == decoded.arguments.numbers("amounts").count
  }
}

extension KnownCall {
  /// Countless contracts have a `deposit()`, so such a name has its meaning only at a known address.
  init?(_ call: Call, to target: Asset) {
    guard let known = KnownCall.bySelector[Array(call.selector)] else { return nil }
    let applies: Bool =
      switch known.meaning {
      case .token(.wrap), .token(.unwrap): target.token?.wrapsCoin == true
      case .token(.approveThroughPermit2): call.to == Permit.permit2
      case .multiSend: SafeLibrary(at: call.to)?.runsBatches == true
      default: true
      }
    guard applies else { return nil }
    self = known
  }
}
