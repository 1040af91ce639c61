/// What the owner adds to a transaction, which its bytes cannot say.
package struct OwnerFacts {
  /// A PSBT names no network, and cannot prove its change.
  package var network: Network
  package var accounts: AccountFile?
  package var functions: FunctionList = FunctionList()
  package var tokens: TokenList = TokenList()
  package var payees: PayeeBook = PayeeBook()
  /// Those of `--allow-call`.
  package var allowedCalls: [CallTarget] = []
  /// Of the account's addresses, in what this signer has signed.
  package var highestUsedIndex: Int = 0

  package init(network: Network = .mainnet, accounts: AccountFile? = nil) {
    self.network = network
    self.accounts = accounts
  }
}

/// Why an `--abi` or `--tokens` file, or a payee's address, is refused. It never quotes that.
package struct Unreadable: Error {
  /// As in "is empty".
  package let fault: String

  init(_ fault: String) { self.fault = fault }
}

/// Such a file as people save it: JSON, or lines of text.
struct ReferenceFile {
  let json: JSONValue?
  private let text: String

  init(_ bytes: [UInt8]) throws(Unreadable) {
    guard let text = String(textIn: bytes) else { throw Unreadable("is not UTF-8 text") }
    self.text = text
    do {
      json = try JSONValue(text: text)
    } catch {
      throw Unreadable("is JSON that pinctl does not read: \(error.reason)")
    }
    let first = text.unicodeScalars.first { !Armour.isSpace($0) }
    if json == nil, first == "{" || first == "[" {
      throw Unreadable("starts as JSON, and is cut off or has stray characters")
    }
  }

  /// Without comments and empty ones, and with plain spaces.
  var lines: [(number: Int, text: String)] {
    var lines: [(number: Int, text: String)] = []
    var (number, line, isComment): (Int, String.UnicodeScalarView, Bool) = (1, .init(), false)
    var previous: Unicode.Scalar = "\n"
    for scalar in (text + "\n").unicodeScalars {
      defer { previous = scalar }
      if scalar == "\n" || scalar == "\r" {
        if !line.isEmpty { lines.append((number, String(line))) }
        if previous != "\r" || scalar == "\r" { number += 1 }
        (line, isComment) = (.init(), false)
      } else if isComment || scalar == "#" || scalar == "/" {
        isComment = true
      } else if !Armour.isSpace(scalar) {
        line.append(scalar)
      } else if !line.isEmpty {
        line.append(" ")
      }
    }
    return lines
  }
}
