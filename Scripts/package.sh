#!/usr/bin/env bash
# Makes the .deb packages, a tarball and their checksums in dist/, and has lintian check them.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

Scripts/require-swift.sh
Scripts/dependencies.sh package
Scripts/build.sh

version=$(.build/release/pinctl --version | cut -d' ' -f2)
arch=$(dpkg --print-architecture)
maintainer=${PINCTL_MAINTAINER:-$(git log -1 --format='%an <%ae>')}
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf dist && mkdir dist

# The licences of what is linked in come from the very packages that were linked.
notices() {
  local botan=libbotan-2-dev
  if pkg-config --exists botan-3; then botan=libbotan-3-dev; fi
  cat NOTICE
  for package in libsodium-dev libutf8proc-dev libzxcvbn-dev libsecp256k1-dev "$botan" nlohmann-json3-dev libc6-dev; do
    printf '\n===== %s %s =====\n\n' "$package" "$(dpkg-query -W -f '${Version}' "$package")"
    cat "/usr/share/doc/$package/copyright"
  done
}

# deb PART SUMMARY RELATIONS...
deb() {
  local part=$1 summary=$2 root=$work/$1 libraries=
  Scripts/stage.sh "$part" "$root/usr"
  mkdir -p "$root/DEBIAN" "$root/usr/share/doc/$part"
  notices >"$root/usr/share/doc/$part/copyright"
  printf '%s (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
    "$part" "$version" "$version" "$maintainer" "$(date -Ru -d "@$SOURCE_DATE_EPOCH")" |
    gzip -9n >"$root/usr/share/doc/$part/changelog.gz"

  if [[ $part == pinctl ]]; then mv "$root"/usr/share/zsh/{site-functions,vendor-completions}; fi
  if [[ $part == pinctl || $part == pinctl-sign-ethereum ]]; then
    sed "s/PART/$part/g" Packaging/lintian-overrides |
      install -D -m 644 /dev/stdin "$root/usr/share/lintian/overrides/$part"
  else
    libraries=$(cd "$work" && dpkg-shlibdeps -O "$(find "$root" -type f -name "$part")" | cut -d= -f2-)
  fi
  if [[ $part == pinctl-server ]]; then
    install -D -m 644 -t "$root/usr/lib/systemd/system" Packaging/pinctl-server.service
  fi
  for script in postinst prerm postrm; do
    [[ ! -f Packaging/$part.$script ]] || install "Packaging/$part.$script" "$root/DEBIAN/$script"
  done

  {
    printf '%s\n' "Package: $part" "Version: $version" "Architecture: $arch" "Maintainer: $maintainer" \
      "Installed-Size: $(du -sk "$root" | cut -f1)" "Section: utils" "Priority: optional"
    [[ -z $libraries ]] || echo "Depends: $libraries${3:+, $3}"
    [[ -z ${4-} ]] || echo "$4"
    printf '%s\n' "Description: $summary" " pinctl guards a crypto wallet's secrets with a PIN. It counts every guess," \
      " makes a guesser wait, blocks at a limit, and recovers with the seed phrase."
  } >"$root/DEBIAN/control"
  (cd "$root" && find . -type f ! -path './DEBIAN/*' -printf '%P\0' | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  dpkg-deb --root-owner-group -Zxz -z3 --build "$root" "dist/${part}_${version}_$arch.deb" >/dev/null
  Scripts/stage.sh "$part" "$work/$tarball"
}

# dpkg-shlibdeps insists on a source package.
mkdir "$work/debian" && touch "$work/debian/control"
tarball=pinctl-$version-linux-$arch
core="pinctl (= $version)"
# libtss2 loads its transports at run time, so the linker does not know of this one.
transport=$(dpkg-query -S '*/libtss2-tcti-device.so.0' | sed -n '1s/:.*//p')

deb pinctl "PIN manager for crypto wallets" "" \
  "Recommends: pinctl-system
Suggests: pinctl-backend-tpm, pinctl-backend-keyring, pinctl-backend-server, pinctl-fingerprint, pinctl-sign-ethereum, minisign"
deb pinctl-system "service that counts wrong PINs for pinctl" \
  "pinctl-backend-tpm (= $version), systemd-standalone-sysusers | systemd-sysusers" "Suggests: pinctl-fingerprint"
deb pinctl-backend-tpm "TPM 2.0 backend for pinctl" "$core, $transport"
deb pinctl-backend-keyring "Secret Service backend for pinctl" "$core" "Recommends: gnome-keyring"
deb pinctl-backend-server "PIN server backend for pinctl" "$core" "Recommends: ca-certificates"
deb pinctl-fingerprint "fingerprint helper for pinctl" "$core" "Recommends: fprintd"
deb pinctl-sign-ethereum "Ethereum signer for pinctl" "" "Recommends: $core"
deb pinctl-server "rate-limited PIN server for pinctl"

notices >"$work/$tarball/NOTICE"
cp -r README.md CHANGELOG.md docs Packaging/pinctl-server.service "$work/$tarball"
tar -C "$work" --sort=name --owner=0 --group=0 --mtime="@$SOURCE_DATE_EPOCH" -czf "dist/$tarball.tar.gz" "$tarball"
(cd dist && sha256sum ./*.deb ./*.tar.gz >SHA256SUMS)

lintian --allow-root --fail-on error dist/*.deb
ls dist
