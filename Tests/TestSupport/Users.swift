extension Sandbox {
  /// Makes the users `owner` and `payer`, whose homes are folders of those names, with the programs in `bin`.
  /// Put the result before a command: it gives that a private `/etc`, so that the machine's is not touched.
  /// It needs root.
  package func addUsers(sudoers: String) throws -> String {
    try write("sudoers", "Defaults !fqdn, !syslog, !lecture, timestamp_timeout=0\n\(sudoers)\n")
    try write(
      "with-users",
      """
      #!/bin/sh -e
      mount --bind \(path)/etc /etc; mount -t tmpfs none /run
      PATH=\(path)/bin:$PATH exec "$@"
      """)
    try must(
      """
      chmod 755 . with-users; cp -a /etc etc; install -m 440 sudoers etc/sudoers
      install -D -t bin \(binaries)/pinctl \(binaries)/pinctl-sign-ethereum
      echo "127.0.0.1 $(hostname)" >> etc/hosts; id=61000
      for name in owner payer; do
        id=$((id + 1)); install -d -m 700 -o $id -g $id $name
        echo "$name:x:$id:$id::$PWD/$name:/bin/bash" >> etc/passwd; echo "$name:x:$id:" >> etc/group
        echo "$name:$(openssl passwd -5 secret):20000:0:99999:7:::" >> etc/shadow
      done
      """)
    return "unshare --mount \(path)/with-users"
  }
}
