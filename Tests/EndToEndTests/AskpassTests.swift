import TestSupport
import Testing

extension Sandbox {
  /// After the manual's recipe has signed a commit in `repo`.
  fileprivate static func withAskpass() throws -> Sandbox {
    let box = try Sandbox(wallet: "")
    try box.must(
      """
      mkdir .ssh; ssh-keygen -q -t ed25519 -N hunter2 -f .ssh/id_ed25519
      git config --global user.name a; git config --global user.email a@example.com
      git init -q repo; cd repo; touch file; git add file
      """)
    let recipe = try shellBlocks(of: "docs/secrets.md", under: "## ssh and git")[0]
    try box.follow("cd repo\n" + recipe, password: "hunter2")
    try box.must("sed -i 's/get ssh/& --pin-file ~\\/pin/' askpass")
    box.environment.merge(["SSH_ASKPASS": box.path + "/askpass", "SSH_ASKPASS_REQUIRE": "force"]) {
      $1
    }
    return box
  }
}

@Suite struct Askpass {
  @Test func fromAnEditorItAsksInAWindow() throws {
    let box = try Sandbox.withAskpass()
    try box.scriptPinentry(rightPin)
    try box.must(
      """
      sed -i 's/ --pin-file.*//' askpass
      git -C repo -c gpg.format=ssh -c user.signingkey=~/.ssh/id_ed25519 commit -S --allow-empty -m Again
      """)
    #expect(box.read("asked").contains("Asked by ssh-keygen, under git"))
  }

  @Test func itAnswersForItsKeyAndNothingElse() throws {
    let box = try Sandbox.withAskpass()
    #expect(try box.must("git -C repo cat-file commit HEAD").out.contains("BEGIN SSH SIGNATURE"))
    try box.must("ssh-agent ssh-add ~/.ssh/id_ed25519")
    #expect(
      try box.must(#"./askpass "Enter passphrase for key '$HOME/.ssh/id_ed25519': ""#).out
        == "hunter2")

    let released = try box.events().count
    let others = [
      "printf 'url=https://example.com\\n' | GIT_TERMINAL_PROMPT=0 git credential fill",
      "cp .ssh/id_ed25519 second; ssh-keygen -y -f ~/second",
      "./askpass 'Are you sure you want to continue connecting (yes/no/[fingerprint])? '",
      #"./askpass "(me@host) Enter passphrase for key '$HOME/.ssh/id_ed25519': ""#,
    ]
    for question in others { #expect(try box.sh(question).status != 0, "\(question)") }
    #expect(try box.events().count == released)
  }
}
