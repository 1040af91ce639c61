#!/usr/bin/env bash
# Proves the install steps in fresh Debian roots. It needs root, and takes many minutes.
#   Scripts/fresh-root.sh packages   install dist/*.deb, and a build from a git URL, where there is
#                                    no Swift, and use them as an ordinary user
#   Scripts/fresh-root.sh readme     where there is only Swift, run the demo and the tests in a clone, and then
#                                    the README and the manual on its packages and on what it installs
# A second argument names the release: bookworm (Debian 12, the default) or trixie (Debian 13).
# dist/ must have been made on that release.
set -euo pipefail
cd "$(dirname "$0")/.."

mode=${1:?packages or readme} release=${2:-bookworm}
# Mounts and processes end with these namespaces, so none is left inside the root when it is removed.
if [[ -z ${FRESH_ROOT-} ]]; then
  Scripts/dependencies.sh fresh
  FRESH_ROOT=$(mktemp -d)
  trap 'rm -rf --one-file-system "$FRESH_ROOT"' EXIT
  FRESH_ROOT=$FRESH_ROOT unshare --mount --pid --fork --kill-child --mount-proc Scripts/fresh-root.sh "$mode" "$release"
  exit
fi

root=$FRESH_ROOT/root
mirror=${MIRROR:-$(apt-get indextargets --format "\$(REPO_URI)" "Label: Debian" | sed -n 1p)}
debootstrap --variant=minbase "$release" "$root" "$mirror" >/dev/null
# This machine's own apt settings, such as a proxy. A package's file would clash with its new version.
for file in /etc/apt/apt.conf.d/*; do
  dpkg-query --search "$file" &>/dev/null || cp "$file" "$root/etc/apt/apt.conf.d/"
done
# The same for names, for pip, and for certificates that this machine's owner added.
for path in /etc/hosts /etc/pip.conf /usr/local/share/ca-certificates; do
  [[ ! -e $path ]] || cp -r --parents "$path" "$root"
done
mount --bind "$root" "$root"
mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
git clone -q "file://$PWD" "$root/src"

# In a mere chroot, the tests could make no user namespace.
inside() {
  env -C "$root" unshare --mount sh -c 'mount --move . / && exec chroot . "$@"' sh \
    env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/opt/swift/bin "$@"
}
apt_install() { inside env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
inside apt-get update -qq

if [[ $mode == readme ]]; then
  mkdir "$root/opt/swift"
  mount --bind -o ro "$(dirname "$(realpath "$(command -v swift)")")/.." "$root/opt/swift"
  # What the toolchain itself needs in order to start.
  apt_install libcurl4 libedit2 libncurses6 libsqlite3-0 libxml2
  inside /src/Scripts/demo.sh
  inside /src/Scripts/test.sh
  inside /src/Scripts/package.sh
  packages=("$root"/src/dist/*.deb)
  apt_install "${packages[@]#"$root"}"
  inside /src/Scripts/install.sh --prefix /opt/pinctl
  for programs in /usr/bin /opt/pinctl/bin; do
    inside env -C /src PINCTL_TEST_BINARIES="$programs" swift test --skip-build --disable-xctest \
      --scratch-path .build/all-tests --filter 'eachShellBlockRunsAsItStands|theREADMEPaysAsItStands'
  done
  exit
fi

# as_user BIN: the demo, and then a wallet on a server, which shows that pinctl finds its helpers.
as_user() {
  inside setpriv --reuid user --regid user --clear-groups env HOME=/home/user PATH="$1:/usr/bin" bash -e <<'SCRIPT'
/src/Scripts/demo.sh --installed >/dev/null
cd "$(mktemp -d)"
export PINCTL_HOME=$PWD
pinctl-server serve --database db --socket socket 2>/dev/null &
trap 'kill $!' EXIT
until [[ -S socket ]]; do sleep 0.1; done
pinctl-server invite --database db >invite
echo 482915 | pinctl set-pin --backend server --server unix:socket --invite-file invite >/dev/null
echo 482915 | pinctl verify
pinctl-sign-ethereum --version
for helper in "$(dirname "$(command -v pinctl)")"/../libexec/pinctl/*; do
  if ldd "$helper" | grep 'not found'; then exit 1; fi
done
SCRIPT
}

inside useradd --create-home user
cp -r dist "$root/dist"
inside sh -c 'cd /dist && sha256sum --quiet -c SHA256SUMS && dpkg -i pinctl_*.deb'
inside setpriv --reuid user --regid user --clear-groups /src/Scripts/demo.sh --installed
packages=(dist/*.deb)
apt_install "${packages[@]/#//}"
as_user /usr/bin

inside dpkg --remove pinctl{,-system,-server,-sign-ethereum,-fingerprint,-backend-{tpm,keyring,server}} >/dev/null
prefix=$root/opt/pinctl
"$root/src/Scripts/install.sh" --prefix "$prefix"
as_user /opt/pinctl/bin
mkdir "$prefix/share/pinctl" && touch "$prefix/share/pinctl/wallet"
"$root/src/Scripts/install.sh" --prefix "$prefix" --uninstall
[[ $(find "$prefix" -type f) == "$prefix/share/pinctl/wallet" ]]
echo "The packages and the install from a git URL work."
