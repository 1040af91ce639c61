#!/usr/bin/env bash
# Boots the packages in dist/ under real systemd in qemu, with swtpm and without, and runs Tests/Boot/checks.sh there.
# It needs root and Scripts/package.sh first. The machine has no network, and is emulated.
set -euo pipefail
cd "$(dirname "$0")/.."

Scripts/dependencies.sh boot
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
mirror=${MIRROR:-$(apt-get indextargets --format "\$(REPO_URI)" "Label: Debian" | sed -n 1p)}
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# The packages are installed and purged once here, which leaves what they depend on.
# shellcheck disable=SC2016
mmdebstrap --quiet --variant=apt --include=systemd-sysv,udev,linux-image-amd64,tiny-initramfs,jq,binutils,fprintd,polkitd,libpam-systemd,dbus,socat \
  --customize-hook="copy-in dist /" \
  --customize-hook='chroot "$1" sh -c "apt-get install -qq /dist/*.deb && apt-get purge -qq pinctl\*" >/dev/null' \
  --customize-hook='chroot "$1" sh -c "mktirfs -m no --include-modules=virtio_pci,virtio_blk,crc32c_generic,ext4 -o /boot/initrd.img-* \$(ls /lib/modules)"' \
  "$release" "$work/root" "$mirror"
install -D -t "$work/root/clone/Scripts" Scripts/{install,stage}.sh Tests/Boot/{checks,finger}.sh
cp -r Packaging docs "$work/root/clone"
mkdir -p "$work/root/clone/.build/release" && ln -s /bin/true "$work/root/clone/Scripts/build.sh"
for package in dist/*.deb; do dpkg-deb --extract "$package" "$work/unpacked"; done
cp "$work"/unpacked/usr/{bin,libexec/pinctl}/* "$work/root/clone/.build/release"
cat >"$work/root/etc/systemd/system/checks.service" <<'UNIT'
[Unit]
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Type=oneshot
ExecStart=/clone/Scripts/checks.sh
StandardOutput=file:/dev/ttyS1
UNIT

# boot FOLDER TPM PHASE
boot() {
  local own=$1 devices=()
  if [[ $2 == true ]]; then
    mkdir -p "$own/tpm" && rm -f "$own/tpm.sock"
    swtpm socket --tpm2 --tpmstate "dir=$own/tpm" --ctrl "type=unixio,path=$own/tpm.sock" --terminate &
    until [[ -S $own/tpm.sock ]]; do sleep 0.1; done
    devices=(-chardev "socket,id=chip,path=$own/tpm.sock" -tpmdev 'emulator,id=tpm,chardev=chip' -device 'tpm-crb,tpmdev=tpm')
  fi
  timeout 1200 qemu-system-x86_64 -m 1024 -cpu max -nic none -display none -no-reboot "${devices[@]}" \
    -serial "file:$own/console" -serial "file:$own/checks" -drive "file=$own/disk,format=raw,if=virtio" \
    -kernel "$work"/root/boot/vmlinuz-* -initrd "$work"/root/boot/initrd.img-* \
    -append "root=/dev/vda rw panic=-1 console=ttyS0 systemd.wants=checks.service systemd.setenv=TPM=$2 systemd.setenv=PHASE=$3"
  printf 'The %s boot, with TPM=%s:\n%s\n' "$3" "$2" "$(<"$own/checks")"
  grep -q '^All checks passed' "$own/checks" || { tail -n 30 "$own/console" && exit 1; }
}

# machine TPM: run it in a process of its own.
machine() {
  local own=$work/machine-$1 phase
  trap 'jobs -pr | xargs -r kill 2>/dev/null || true' EXIT
  mkdir "$own" && mke2fs -q -t ext4 -d "$work/root" "$own/disk" 2G >/dev/null
  for phase in first second; do boot "$own" "$1" "$phase"; done
}

machines=() status=0
for tpm in true false; do
  machine "$tpm" &
  machines+=($!)
done
for job in "${machines[@]}"; do wait "$job" || status=$?; done
exit "$status"
