import JSONOutput
import PlainText

struct Token: Equatable {
  /// As its list gives it.
  let symbol: String
  let decimals: Int
  let isBuiltIn: Bool
  /// Whether `deposit` and `withdraw` swap it for the chain's coin.
  var wrapsCoin: Bool = false

  /// A file's symbol stands in quotes, with all but plain ASCII spelled out. So it cannot pass for a
  /// built-in token, or for pinctl's words.
  var shownSymbol: String {
    guard !isBuiltIn else { return symbol }
    let parts = symbol.unicodeScalars.map {
      ("!"..."~").contains($0) && $0 != "\"" ? String($0) : $0.spelledOut
    }
    return "\"\(parts.joined())\""
  }

  var json: JSON { .object(["symbol": .text(symbol), "decimals": .number(decimals)]) }
}

/// The main stablecoins and wrapped coins, and the tokens of the owner's `--tokens` files.
package struct TokenList {
  private struct Place: Hashable {
    let chainID: BigNumber
    let contract: EthereumAddress
  }

  /// Each is from its issuer's own repository on GitHub, which the comment names.
  private static let builtIn: [Place: Token] = {
    let rows: [(chain: Int, contract: EthereumAddress, symbol: String, decimals: Int)] = [
      // circlefin/skills
      (1, "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", "USDC", 6),
      (10, "0x0b2C639c533813f4Aa9D7837CAf62653d097Ff85", "USDC", 6),
      (137, "0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359", "USDC", 6),
      (8453, "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USDC", 6),
      (42161, "0xaf88d065e77c8cC2239327C5EDb3A432268e5831", "USDC", 6),
      (43114, "0xB97EF9Ef8734C71904D8002F8b6Bc66Dd9c48a6E", "USDC", 6),
      // tetherto/wdk-cli
      (1, "0xdAC17F958D2ee523a2206206994597C13D831ec7", "USDT", 6),
      // sky-ecosystem/spells-mainnet, makerdao/dss and makerdao/usds
      (1, "0x6B175474E89094C44Da98b954EedeAC495271d0F", "DAI", 18),
      (1, "0xdC035D45d973E3EC169d2276DDab16f1e407384F", "USDS", 18),
      // WrappedBTC/DAO and WrappedBTC/bitcoin-token-smart-contracts
      (1, "0x2260FAC5E5542a773Aa44fBCfeDf7C193bc2C599", "WBTC", 8),
      // gnosis/canonical-weth
      (1, "0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2", "WETH", 18),
      // ethereum-optimism/specs and ethereum-optimism/ethereum-optimism.github.io
      (10, "0x4200000000000000000000000000000000000006", "WETH", 18),
      (8453, "0x4200000000000000000000000000000000000006", "WETH", 18),
      // OffchainLabs/arbitrum-sdk. It wraps ether one to one, and so has ether's places.
      (42161, "0x82aF49447D8a07e3bd95BD0d56f35241523fBab1", "WETH", 18),
    ]
    return Dictionary(
      uniqueKeysWithValues: rows.map { chain, contract, symbol, decimals in
        (
          Place(chainID: BigNumber(chain), contract: contract),
          Token(symbol: symbol, decimals: decimals, isBuiltIn: true, wrapsCoin: symbol == "WETH")
        )
      })
  }()

  private var listed: [Place: Token] = [:]

  package init() {}

  var symbols: [String] { [TokenList.builtIn, listed].flatMap(\.values).map(\.symbol) }

  /// Nil too if no chain is named, since the same address may be another contract on another chain.
  subscript(chain: Chain, contract: EthereumAddress) -> Token? {
    guard let place = chain.id.map({ Place(chainID: $0, contract: contract) }) else { return nil }
    return TokenList.builtIn[place] ?? listed[place]
  }

  /// Takes the usual token-list format. Tokens of other kinds of chain are skipped.
  package mutating func add(file bytes: [UInt8]) throws(Unreadable) {
    guard let entries = try ReferenceFile(bytes).json?["tokens"]?.items else {
      throw Unreadable("is not JSON with a 'tokens' list")
    }
    for (index, entry) in entries.enumerated() {
      let fault = { (what: String) in Unreadable("has in token \(index + 1) \(what)") }
      guard let address = entry["address"]?.ascii else { throw fault("no address") }
      guard address.hasPrefix("0x"), address.count <= 60 else { continue }
      guard let contract = entry["address"]?.uncheckedAddress else {
        throw fault("a broken address")
      }
      guard let chainID = entry["chainId"]?.wholeNumberText.flatMap(BigNumber.init(text:)) else {
        throw fault("no plain whole number as its chainId")
      }
      guard let decimals = entry["decimals"]?.wholeNumberText.flatMap({ UInt8($0) }) else {
        throw fault("no decimals from 0 to 255")
      }
      guard case .string(let symbol) = entry["symbol"], symbol.utf8.count <= Limit.nameBytes else {
        throw fault("no symbol of up to \(Limit.nameBytes) bytes")
      }
      let place = Place(chainID: chainID, contract: contract)
      guard listed[place]?.decimals ?? Int(decimals) == Int(decimals) else {
        throw fault("other decimals than an earlier entry has for that contract")
      }
      listed[place] =
        listed[place] ?? Token(symbol: symbol, decimals: Int(decimals), isBuiltIn: false)
    }
  }
}
