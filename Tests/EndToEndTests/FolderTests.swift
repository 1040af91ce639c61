import Foundation
import Sodium
import TestSupport
import Testing

@Suite struct Folders {
  @Test(arguments: ["000", "777"])
  func arePrivateWhateverTheUmask(mask: String) throws {
    let box = try Sandbox()
    try box.must("umask \(mask); pinctl set-pin \(cheap)", rightPin)
    #expect(try box.must("find .local -printf '%y%m\\n' | sort -u").out == "d700\nf600\n")
  }

  @Test func followTheXDGSpecification() throws {
    let box = try Sandbox()
    for variables in [
      "XDG_DATA_HOME=$PWD/d XDG_STATE_HOME=$PWD/s", "XDG_DATA_HOME=relative XDG_STATE_HOME=",
      "PINCTL_HOME=one",
    ] {
      try box.must("\(variables) pinctl set-pin \(cheap)", rightPin)
    }
    #expect(
      ["d/pinctl/default/keys", "s/pinctl", box.data, "one/data/default/keys", "one/state"]
        .allSatisfy(box.has))
    #expect(
      try box.sh("XDG_DATA_HOME=$PWD//d/./ XDG_STATE_HOME=$PWD/s pinctl verify", rightPin).status
        == 0)
  }

  @Test func aRenamedHomeKeepsWorking() throws {
    let box = try Sandbox(wallet: "")
    #expect(
      try box.sh("mkdir -p a/b; mv .local a/b; HOME=$PWD/a/b pinctl verify", rightPin).status == 0)
  }

  @Test(arguments: [
    ("cp -a default copy", "PINCTL_WALLET=copy"),
    ("mkdir -p ~/d/pinctl; cp -a default ~/d/pinctl", "XDG_DATA_HOME=$PWD/d"),
  ])
  func aCopyIsDamagedAndNeverTouchesTheOriginal(copying: String, variable: String) throws {
    let box = try Sandbox(wallet: "")
    try box.fail(times: 2)
    try box.must("cd .local/share/pinctl; " + copying)
    #expect(try box.sh("\(variable) pinctl verify", rightPin).status == 5)
    try box.must(
      "export \(variable); pinctl reset-via-seed; pinctl destroy --yes --pin-file -", phrase,
      newPin, newPin)
    #expect(try box.failures() == 2)
    #expect(try box.verify(rightPin).status == 0)
  }

  @Test(arguments: [".local/share", ".local/state"])
  func aLostFolderIsDamageAndThePhraseRecovers(folder: String) throws {
    let box = try Sandbox(wallet: "--limit 7")
    let key = try box.must("pinctl public-key").out
    try box.must("rm -r \(folder)")
    #expect(try box.sh("pinctl set-pin", newPin).ended(5, "reset-via-seed"))
    #expect(try box.sh("pinctl status").status == 0)
    #expect(try box.status().text("state") == "damaged")
    let reset = try box.must("pinctl reset-via-seed", phrase, newPin)
    #expect(reset.err.contains("secrets are gone") == (folder == ".local/share"))
    #expect(try box.status().number("limit") == 7)
    #expect(try box.must("pinctl public-key").out == key)
  }

  @Test func anOldDataFolderNeverRevivesAnOldPin() throws {
    let box = try Sandbox(wallet: "")
    try box.must("cp -a \(box.data) old; pinctl set-pin; cp old/* \(box.data)", rightPin, newPin)
    #expect(try box.verify(rightPin).status == 5)
  }

  @Test func aLostLockoutFileBringsAFullWaitThatThenFalls() throws {
    let box = try Sandbox(wallet: "--delay-after 1 --delay 100")
    try box.fail(times: 1)
    try box.must("sleep 1; : > \(box.data)/lockout")
    #expect(try box.status().number("retry_after") == 100)
    #expect(box.has(box.data + "/lockout.damaged-1"))
    try eventually("the wait falls") { try box.status().number("retry_after") ?? 100 < 100 }
  }

  @Test(arguments: ["keys", "lockout", "secrets", "*.enrolment", "*.counter"])
  func aNewerFileIsRefusedUntouched(name: String) throws {
    let box = try Sandbox(wallet: "")
    let path = String(try box.must("find .local -name '\(name)'").out.dropLast())
    try box.reframe(path) { body in
      body += [1, 2, 3]
      body[7] += 1
    }
    let before = try box.files()
    let commands = [
      "reset-via-seed --seed-file phrase --new-pin-file pin", "destroy --yes --seed-file phrase",
    ]
    for command in commands + (name == "secrets" ? [] : ["verify --pin-file pin", "status"]) {
      #expect(try box.sh("pinctl " + command).ended(69, "newer"), "\(command)")
    }
    #expect(try box.files() == before)
    #expect(
      try box.sh("pinctl secret set --allow-weak a --pin-file pin", "value").ended(69, "newer"))
  }

  @Test func whatIsNotAWalletIsNeverRemoved() throws {
    let box = try Sandbox()
    try box.must("mkdir -p \(box.data)/default; echo backup > \(box.data)/default/keys")
    #expect(try box.sh("pinctl destroy").status == 4)
    #expect(try box.sh("pinctl set-pin \(cheap) >/dev/full", rightPin).status == 74)
    #expect(box.read(box.data + "/default/keys") == "backup\n")
  }

  @Test func allListsEveryWallet() throws {
    let box = try Sandbox(wallet: "--limit 1")
    try box.enrol("--wallet b")
    try box.enrol("--wallet c")
    try box.fail(times: 1)
    let wallets = try box.must(
      "rm -r .local/share/pinctl/c; pinctl status --all --json | jq -r '.wallets[] | .wallet + \" \" + .state'"
    )
    #expect(wallets.out == "b ready\nc damaged\ndefault blocked\n")
  }

  @Test(.enabled(if: isRoot)) func rootRefusesAnotherUsersHome() throws {
    let box = try Sandbox()
    try box.must("mkdir home; chown nobody home")
    #expect(try box.sh("HOME=$PWD/home pinctl set-pin \(cheap)", rightPin).ended(74, "sudo"))
    #expect(try box.must("ls -A home").out.isEmpty)
  }
}
