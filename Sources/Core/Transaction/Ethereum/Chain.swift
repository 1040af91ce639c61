import PlainText

/// A chain that pinctl knows by its id.
struct Chain {
  static let ether: String = "ETH"

  /// From github.com/ethereum-lists/chains, the register to which each chain's makers send their own entry.
  private static let known: [Int: Chain] = [
    1: Chain("Ethereum mainnet"), 10: Chain("OP Mainnet"), 130: Chain("Unichain"),
    324: Chain("zkSync Era"), 8453: Chain("Base"), 42161: Chain("Arbitrum One"),
    42170: Chain("Arbitrum Nova"), 59144: Chain("Linea"), 81457: Chain("Blast"),
    534_352: Chain("Scroll"), 7_777_777: Chain("Zora"),
    56: Chain("BNB Smart Chain", coin: "BNB"), 100: Chain("Gnosis", coin: "XDAI"),
    137: Chain("Polygon", coin: "POL"), 43114: Chain("Avalanche C-Chain", coin: "AVAX"),
    11_155_111: Chain("Sepolia, for tests", coin: "test ETH"),
  ]

  /// In tenths of the coin, each well above what a call costs on its busy days. Any other has one coin.
  private static let highFees: [String: Int] = [
    ether: 1, "BNB": 5, "AVAX": 50, "XDAI": 500, "POL": 2000,
  ]

  static var knownIDs: [BigNumber] { known.keys.map(BigNumber.init) }

  static var symbols: [String] { known.values.map(\.symbol) }

  /// Nil if a file names none.
  private(set) var id: BigNumber?
  private let name: String?
  /// Every one has 18 places.
  let coin: String

  private init(_ name: String?, coin: String = Chain.ether) {
    self.name = name
    self.coin = coin
  }

  /// What names no chain is good on Ethereum itself.
  init(id: BigNumber?) {
    guard let id, !id.isZero else {
      self.init(nil)
      return
    }
    self = id.small.flatMap { Chain.known[$0] } ?? Chain(nil, coin: "ETH (or the chain's own coin)")
    self.id = id
  }

  /// For the owner's limits, to which the coin of a test chain or an unknown one is ETH too.
  var symbol: String { coin.contains(" ") ? Chain.ether : coin }

  var highFee: BigNumber {
    BigNumber(Chain.highFees[coin] ?? 10) * BigNumber(100_000_000_000_000_000)
  }

  var text: String? { id.map { $0.decimal + (name.map { " (\($0))" } ?? "") } }

  func coins(_ wei: BigNumber) -> String { decimal(wei.decimal, places: 18) + " " + coin }
}
