#!/usr/bin/env bash
# Installs python-packages.txt into .build/peers, unless they are there.
set -euo pipefail
cd "$(dirname "$0")/.."

list=Scripts/python-packages.txt
cmp -s "$list" .build/peers/installed.txt && exit
Scripts/dependencies.sh peers
/usr/bin/python3 -m venv --clear .build/peers
.build/peers/bin/pip install --quiet --requirement "$list" >&2
cp "$list" .build/peers/installed.txt
