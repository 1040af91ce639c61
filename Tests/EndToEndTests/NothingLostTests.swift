import Backend
import Foundation
import TestSupport
import Testing

private let reset = "pinctl reset-via-seed --seed-file phrase --new-pin-file pin"
private let getSecret = "pinctl secret get a --pin-file pin"

extension Sandbox {
  /// With the secret `a` as "value".
  fileprivate convenience init(holdingSecret options: String) throws {
    try self.init(wallet: options)
    try must("pinctl secret set --allow-weak a --pin-file pin", "value")
  }

  /// Moves the data folder's files to `dotfiles`, and leaves links as stow makes them.
  fileprivate func stow() throws {
    try must(
      "mkdir dotfiles; cd \(data); for f in keys lockout secrets; do mv $f ~/dotfiles; ln -sr ~/dotfiles/$f; done"
    )
  }
}

@Suite struct ForeignFiles {
  @Test(arguments: ["--pin-file pin", "--seed-file phrase"])
  func destroyLeavesThemAndSaysSo(option: String) throws {
    let box = try Sandbox()
    try box.must(
      """
      mkdir -p synced/{backups,.git,keys.damaged-2} .local/share/pinctl; ln -s ~/synced \(box.data)
      cd synced; touch backups/1 .git/HEAD keys.damaged-2/x
      for f in wallet.dat keystore secrets.txt .notes.tmp lockout.damaged-1; do echo theirs > $f; done
      """)
    let list = { try box.must("find synced | sort").out }
    let theirs = try list()
    try box.enrol()
    try box.must("echo theirs > \(box.state)/notes")
    let notes = box.state + "/notes"
    let run = try box.sh("pinctl destroy --yes \(option)")
    #expect(run.ended(0, "backups, keys.damaged-2, keystore"), "\(run)")
    #expect(run.err.contains("notes."), "\(run)")
    #expect(try list() == theirs)
    #expect(box.has(notes))
    #expect(try box.status().status == 4)
  }

  @Test func oneInAFilesPlaceIsKeptToo() throws {
    let box = try Sandbox(wallet: "")
    try box.must("echo theirs > \(box.data)/secrets; pinctl destroy --yes --pin-file pin")
    #expect(box.read(box.data + "/secrets.damaged-1") == "theirs\n")
    #expect(try box.status().status == 4)
  }

  @Test func aLinkToOneIsNeverWrittenThroughOrErased() throws {
    let box = try Sandbox(holdingSecret: "--limit 1 --on-limit wipe")
    try box.must("echo mine > precious; ln -sf ~/precious \(box.data)/lockout")
    #expect(try box.sh("pinctl verify < pin").ended(0, "It is a link"))
    try box.must("ln -sf ~/precious \(box.data)/secrets")
    try box.fail(times: 1)
    try box.must("\(reset); pinctl destroy --yes --pin-file pin")
    #expect(box.read("precious") == "mine\n")
  }
}

@Suite struct Unreadables {
  @Test(arguments: ["keys", "lockout", "secrets", "*.enrolment", "*.counter"])
  func stopAResetUnlessItIsForced(name: String) throws {
    let box = try Sandbox(holdingSecret: "")
    let before = try box.files()
    let path = String(try box.must("find $PWD/.local -name '\(name)'").out.dropLast())
    try box.must("chmod 0 \(path)")
    let run = try box.sh("\(withoutPrivileges) \(reset)")
    #expect(run.ended(74, path), "\(run)")
    #expect(run.err.contains("--force"), "\(run)")
    let failed = try box.sh(
      "\(withoutPrivileges) pinctl reset-via-seed --seed-file phrase --force --generate-pin >/dev/full"
    )
    try box.must("chmod 600 \(path)")
    #expect(failed.status == 74)
    #expect(try box.files() == before)

    try box.must(
      "chmod 0 \(path); \(withoutPrivileges) sh -c '\(reset) --force && pinctl verify < pin'")
    try box.must("chmod -R u+rw .local; \(reset)")
    #expect(try box.must(getSecret).out == "value")
    #expect(try box.enrolments(in: .file) == 1)
  }

  @Test func anUnreadableLockoutIsNotTakenForALostOne() throws {
    let box = try Sandbox(wallet: "")
    let before = try box.files()
    let run = try box.sh(
      "chmod 0 \(box.data)/lockout; \(withoutPrivileges) pinctl verify < pin; s=$?; chmod 600 \(box.data)/lockout; exit $s"
    )
    #expect(run.ended(74, "lockout"))
    #expect(try box.files() == before)
  }

  @Test(arguments: ["rm -f secrets", "echo junk > secrets"])
  func aResetTakesBackWhatWasMovedAside(damage: String) throws {
    let box = try Sandbox(holdingSecret: "")
    try box.must(
      "cd \(box.data); mv secrets secrets.damaged-1; echo junk > secrets.damaged-2; \(damage)")
    #expect(try box.sh(reset).ended(0, "1 secret kept, taken back from"))
    #expect(try box.must(getSecret).out == "value")
    #expect(!box.has(box.data + "/secrets.damaged-1"))
  }

  @Test func aResetPrefersTheSecretsInUseAndNamesTheOlderOnes() throws {
    let box = try Sandbox(holdingSecret: "")
    try box.must(
      "cp \(box.data)/secrets{,.damaged-1}; pinctl secret set --allow-weak a --force --pin-file pin",
      "newer")
    #expect(try box.sh(reset).ended(0, "secrets.damaged-1 may hold older secrets"))
    #expect(try box.must(getSecret).out == "newer")
    #expect(box.has(box.data + "/secrets.damaged-1"))
  }

  @Test func aLinkIntoAnUnmountedDiskIsNoLoss() throws {
    let box = try Sandbox(holdingSecret: "")
    try box.stow()
    try box.must("mv dotfiles unmounted")
    #expect(try box.sh(reset).ended(74, "follow the link"))
    #expect(try box.must("mv unmounted dotfiles; " + getSecret).out == "value")
  }

  @Test(.enabled(if: isRoot, "only root can make a file undeletable"))
  func aWipeErasesWhatItCanAndTellsTheRest() throws {
    for (stuck, says) in [
      ("secrets.damaged-1", "a copy of it may remain"), ("secrets", "still there"),
    ] {
      let box = try Sandbox(holdingSecret: "--limit 1 --on-limit wipe")
      // A file that is mounted over itself cannot be removed.
      let run = try box.sh(
        "unshare --mount bash",
        "cd \(box.data); cp secrets secrets.damaged-1; cp secrets secrets.damaged-2",
        "mount --bind \(stuck) \(stuck); echo \(wrongPin) | pinctl verify; echo secrets*")
      #expect(
        run.out == stuck + "\n",
        "\(run)")
      #expect(
        run.err.contains(says),
        "\(run)")
      #expect(
        !run.err.contains("are erased"),
        "\(run)")
      #expect(run.err.contains("Could not remove \(box.data)/\(stuck):"))
      #expect(try box.verify(rightPin).status == 3)
      #expect(!box.has(box.data + "/secrets"))
    }
  }

  @Test func withoutProcTheCauseIsNamed() throws {
    let run = try Sandbox().sh(
      "unshare \(isRoot ? "" : "-Ur") --mount sh -c 'mount -t tmpfs none /proc; pinctl status'")
    #expect(run.ended(74, "/proc is not mounted"), "\(run)")
  }
}

@Suite struct Links {
  @Test func filesThatAreLinksAreWrittenThrough() throws {
    let box = try Sandbox(holdingSecret: "--limit 1 --on-limit wipe")
    try box.stow()
    try box.must(
      "pinctl secret set --allow-weak b --pin-file pin; pinctl set-pin --pin-file pin --new-pin-file pin",
      "two")
    let links = { try box.must("find \(box.data) -type l | wc -l; ls -A dotfiles | xargs").out }
    #expect(try links() == "3\nkeys lockout secrets\n")
    #expect(try box.must("pinctl secret list --pin-file pin").out == "a\nb\n")

    #expect(try box.sh("pinctl verify", wrongPin).ended(1, "are erased"))
    #expect(try links() == "3\nkeys lockout\n")
    try box.must(reset)
    #expect(try links() == "3\nkeys lockout secrets\n")
    try box.must("pinctl destroy --yes --pin-file pin")
    #expect(try box.must("ls -A dotfiles").out.isEmpty)
    #expect(!box.has(box.data))
  }

  @Test func aCopyOfTheLinksNeverReachesTheOriginal() throws {
    let box = try Sandbox(holdingSecret: "")
    try box.stow()
    try box.must("cp -a \(box.data) \(box.data)/../copy")
    for command in ["pinctl destroy --yes --seed-file phrase", reset] {
      #expect(try box.sh(command + " --wallet copy").ended(74, "the wallet 'default'"))
    }
    #expect(try box.must(getSecret).out == "value")
  }

  @Test(arguments: ["ln -sf", "cp"], ["destroy --yes --pin-file pin", "verify --pin-file wrong"])
  func anotherWalletsSecretsOutliveThisOne(placing: String, ending: String) throws {
    let box = try Sandbox(holdingSecret: "")
    try box.write("other", otherPhrase)
    try box.must(
      """
      export PINCTL_WALLET=b; echo \(wrongPin) > wrong
      pinctl set-pin --seed-file other \(cheap) --limit 1 --on-limit wipe < pin
      \(placing) \(box.data)/secrets \(box.data)/../b/secrets; pinctl reset-via-seed --seed-file other < pin
      """)
    let run = try box.sh("pinctl \(ending) --wallet b")
    #expect(try box.must(getSecret).out == "value")
    if run.status == 1 {
      #expect(box.has(box.data + "/../b/secrets.damaged-1"))
      #expect(run.err.contains("not this wallet's"))
    }
  }

  @Test(arguments: [".local/share/pinctl/default", ".local/share", ".local/state"])
  func aFolderOnAnUnmountedDiskIsNotMissing(folder: String) throws {
    let box = try Sandbox(holdingSecret: "")
    try box.must("mv \(folder) unmounted; ln -s ~/disk \(folder)")
    for command in ["pinctl verify < pin", "pinctl destroy --yes --seed-file phrase", reset] {
      #expect(try box.sh(command).ended(74, "follow the link"), "\(command)")
    }
    #expect(try box.must("mv unmounted disk; " + getSecret).out == "value")
  }

  private static let spellings = [
    "", "XDG_DATA_HOME=$PWD/disk", "XDG_DATA_HOME=$PWD/alias XDG_STATE_HOME=$PWD/state-alias",
  ]

  @Test(arguments: spellings, spellings)
  func oneFolderIsOneWalletUnderAnySpelling(made: String, used: String) throws {
    let box = try Sandbox()
    try box.must(
      "mkdir -p disk .local/state; ln -s ~/disk .local/share; ln -s disk alias; ln -s .local/state state-alias"
    )
    try box.must("\(made) pinctl set-pin --seed-file phrase \(cheap)", rightPin)
    #expect(try box.sh("\(used) pinctl verify", wrongPin).status == 1)
    #expect(try box.sh("\(made) pinctl verify", rightPin).ended(0, "after 1 wrong attempt"))
    try box.must(
      "\(used) \(reset); \(made) pinctl verify < pin; \(used) pinctl destroy --yes --pin-file pin")
    #expect(try box.must("find disk .local/state -mindepth 1").out.isEmpty)
  }

  @Test func aLinkToAWalletsFolderIsThatWallet() throws {
    let box = try Sandbox(wallet: "")
    try box.must("ln -s default .local/share/pinctl/alias")
    #expect(try box.sh("pinctl verify --wallet alias", wrongPin).status == 1)
    #expect(try box.failures() == 1)
  }

  @Test func aLinkMayBePointedAtAnotherDisk() throws {
    let box = try Sandbox()
    try box.must("mkdir -p old .local; ln -s ~/old .local/share")
    try box.enrol()
    try box.must("cp -a old new; ln -sfn ~/new .local/share; pinctl verify < pin")
    #expect(
      try box.sh("XDG_DATA_HOME=$PWD/old pinctl verify < pin").status == 5, "that is a copy now")
  }

  /// As version 1.0 left a wallet that was reset under a second spelling.
  @Test(arguments: ["verify", "destroy --yes"])
  func aSecondStateFolderIsClearedAway(command: String) throws {
    let box = try Sandbox(backend: .tpm)
    try box.must(
      """
      mv .local/share disk; XDG_DATA_HOME=$PWD/disk \(reset); ln -s ~/disk .local/share
      """)
    #expect(try box.tpmHandles().count == 2)
    try box.must("pinctl \(command) --pin-file pin")
    #expect(try box.tpmHandles().count == (command == "verify" ? 1 : 0))
  }
}

@Suite struct Leftovers {
  @Test(arguments: ["set-pin --pin-file pin", "reset-via-seed --seed-file phrase"])
  func killedChangesNeverFillTheServer(command: String) throws {
    let box = try Sandbox(backend: .server)
    // Printing the generated PIN is the last step before the commit.
    let killed =
      "strace -o /dev/null -P $PWD/shown -e inject=write:signal=KILL pinctl \(command) --generate-pin > shown"
    let statuses = try box.must("for i in {1..17}; do \(killed) || echo $?; done | uniq").out
    #expect(statuses == "137\n")
    #expect(try box.serverEnrolments() == 2)
    try box.must(reset)
    #expect(try box.serverEnrolments() == 1)
  }
}
