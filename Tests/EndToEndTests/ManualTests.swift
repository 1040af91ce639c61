import Foundation
import Platform
import TestSupport
import Testing

private let pages =
  ["README.md"]
  + ((try? Folder(projectRoot + "/docs").names()) ?? []).filter { $0.hasSuffix(".md") }.map {
    "docs/" + $0
  }
private let mark = "<!-- not run: "

/// Other tests take these sections' blocks from the page, since each needs a peer and has more to check.
private let runElsewhere = [
  "README.md ## A payment", "docs/paying.md # Paying", "docs/paying.md ## Electrum",
  "docs/secrets.md ## ssh and git", "docs/secrets.md ## With a finger",
  "docs/ci.md ## Other programs' results",
]

private func text(of page: String) throws -> String {
  try String(contentsOfFile: projectRoot + "/" + page, encoding: .utf8)
}

private func blocksToRun(of page: String) throws -> [String] {
  let text = try text(of: page)
  return text.matches(of: /(?s)(-->\n)?```sh\n(.*?)```/).filter { block in
    let heading = text[..<block.range.lowerBound].matches(of: /(?m)^##? .*$/).last?.0 ?? ""
    return block.1 == nil && !runElsewhere.contains("\(page) \(heading)")
  }.map { String($0.2) }
}

extension Sandbox {
  /// What a page takes its reader to have.
  fileprivate func prepare(for page: String) throws {
    if isRoot { try startSystem() }
    guard !["README.md", "docs/getting-started.md"].contains(page) else { return }
    try enrol()
    let store = { (name: String) in
      "pinctl secret set \(name) --allow-weak --pin-file pin <<< hunter2"
    }
    try must("\(store("example")); cp pin pin.txt; mkdir usb")
    try write("tx.json", payment)
    switch page {
    case "docs/secrets.md":
      try startX()
      try must(
        """
        \(store("monero")); \(store("gpg")); mkdir -m 700 .gnupg; echo s2k-count 65536 > .gnupg/gpg-agent.conf; touch release.tar
        monero-wallet-cli --offline --daemon-ssl disabled --subaddress-lookahead 1:1 --password hunter2 --generate-new-wallet wallet --mnemonic-language English version
        gpg --batch --pinentry-mode loopback --passphrase hunter2 --quick-generate-key test ed25519
        """)
    case "docs/backends.md": try startKeyring()
    case "docs/previews.md":
      try must(
        "from=\(projectRoot)/Tests/Fixtures/cases; cp $from/small-payment.psbt payment.psbt; cp $from/account.txt wallet.txt"
      )
    case "docs/ci.md":
      try must(
        "mkdir bin; printf '#!/bin/sh\\nexec \(projectRoot)/Tests/Audited/lock.sh sound $1' > bin/myapp; chmod +x bin/myapp"
      )
      environment["PATH"]?.append(":\(path)/bin")
    default: break
    }
  }
}

@Suite struct Manual {
  @Test(.waitsInRealTime, arguments: try pages.filter { try !blocksToRun(of: $0).isEmpty })
  func eachShellBlockRunsAsItStands(page: String) throws {
    let box = try Sandbox()
    try box.prepare(for: page)
    defer { _ = try? box.sh("gpgconf --kill gpg-agent") }
    for block in try blocksToRun(of: page) {
      if page == "docs/ci.md" {
        // It asks nothing, and takes longer than a prompt may.
        try box.must(block)
      } else {
        try box.follow("trap 'jobs -p | xargs -r kill' EXIT\n" + block, password: "hunter2")
      }
    }
  }

  @Test func fewBlocksAreMarkedAsNotRun() throws {
    #expect(try pages.map { try text(of: $0).ranges(of: mark).count }.reduce(0, +) == 5)
  }

  @Test(arguments: pages + ["CHANGELOG.md"]) func eachLinkLeadsSomewhere(page: String) throws {
    for link in try text(of: page).matches(of: /\]\((?!https:)([^)#]*)#?([^)]*)\)/) {
      let target = link.1.isEmpty ? page : (page.hasPrefix("docs/") ? "docs/" : "") + link.1
      #expect(Path.isFile(projectRoot + "/" + target), "\(link.0)")
      guard !link.2.isEmpty else { continue }
      let anchors = try text(of: target).matches(of: /(?m)^#+ (.*)$/).map {
        $0.1.lowercased().replacing(" ", with: "-").replacing(/[^a-z0-9-]/, with: "")
      }
      #expect(anchors.contains(String(link.2)), "\(link.0)")
    }
  }
}
