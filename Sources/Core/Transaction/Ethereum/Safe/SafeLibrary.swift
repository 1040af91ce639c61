/// A contract that Safe's makers publish for Safes to delegate to.
enum SafeLibrary: String {
  case multiSend = "MultiSend"
  case multiSendCallOnly = "MultiSendCallOnly"
  case signMessage = "SignMessageLib"
  case migration = "SafeMigration"

  /// From github.com/safe-global/safe-deployments, for versions 1.1.1 to 1.5.0.
  private static let addresses: [SafeLibrary: [EthereumAddress]] = [
    .multiSend: [
      "0x8D29bE29923b68abfDD21e541b9374737B49cdAD", "0x0dFcccB95225ffB03c6FBB2559B530C2B7C8A912",
      "0x998739BFdAAdde7C933B942a68053933098f9EDa", "0xA238CBeb142c10Ef7Ad8442C6D1f9E89e07e7761",
      "0x309D0B190FeCCa8e1D5D8309a16F7e3CB133E885", "0x38869bf66a61cF6bDB996A6aE40D5853Fd43B526",
      "0x218543288004CD07832472D464648173c77D7eB7",
    ],
    .multiSendCallOnly: [
      "0x40A2aCCbd92BCA938b02010E17A5b8929b49130D", "0xA1dabEF33b3B82c7814B6D82A79e50F4AC44102B",
      "0xf220D3b4DFb23C4ade8C88E526C1353AbAcbC38F", "0x0408EF011960d02349d50286D20531229BCef773",
      "0x9641d764fc13c8B624c04430C7356C1C7C8102e2", "0xA83c336B20401Af773B6219BA5027174338D1836",
    ],
    .signMessage: [
      "0x357147caf9C0cCa67DfA0CF5369318d8193c8407", "0x98FFBBF51bb33A056B08ddf711f289936AafF717",
      "0xA65387F16B013cf2Af4605Ad8aA5ec25a2cbA3a2", "0xAca1ec0a1A575CDCCF1DC3d5d296202Eb6061888",
      "0xd53cd0aB83D845Ac265BE939c57F53AD838012c9", "0x4FfeF8222648872B3dE295Ba1e49110E61f5b5aa",
    ],
    .migration: [
      "0x526643F69b81B008F46d95CD5ced5eC0edFFDaC6", "0x817756C6c555A94BCEE39eB5a102AbC1678b09A7",
      "0x6439e7ABD8Bb915A5263094784C5CF561c4172AC",
    ],
  ]

  /// The two of version 1.5.0, whose batches call the Safe itself for address zero.
  static let takingZeroForSafe: [EthereumAddress] = [
    "0x218543288004CD07832472D464648173c77D7eB7", "0xA83c336B20401Af773B6219BA5027174338D1836",
  ]

  init?(at address: EthereumAddress) {
    guard let found = SafeLibrary.addresses.first(where: { $0.value.contains(address) }) else {
      return nil
    }
    self = found.key
  }

  var runsBatches: Bool { self == .multiSend || self == .multiSendCallOnly }

  var purpose: String {
    switch self {
    case .multiSend, .multiSendCallOnly: "makes a batch of calls"
    case .signMessage: "approves any hash in the Safe's name"
    case .migration: "changes the Safe's code"
    }
  }
}
