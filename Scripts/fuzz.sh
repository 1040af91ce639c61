#!/usr/bin/env bash
# Runs libFuzzer on each parser for SECONDS (default 120), or with --quick for a short seeded pass.
# Usage: Scripts/fuzz.sh [SECONDS | --quick] [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."

budget=("-max_total_time=${1:-120}")
[[ ${1-} == --quick ]] && budget=(-seed=1 -runs=5000)
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(stored phrase command-line request pin-list helper psbt ethereum account)

Scripts/dependencies.sh core helpers
PINCTL_FUZZ=1 swift build --scratch-path .build/fuzz --product Fuzz -Xswiftc -O -Xswiftc -warnings-as-errors \
  -Xswiftc -sanitize=fuzzer,address 2>&1 | sed "/Cannot export local symbol/d"

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export TMPDIR=$scratch

for target in "${targets[@]}"; do
  corpus=.build/fuzz/corpus/$target
  [[ ${1-} == --quick ]] && rm -rf "$corpus"
  mkdir -p "$corpus"
  # Swift's runtime keeps its caches until exit, which the leak check would report.
  FUZZ_TARGET=$target FUZZ_CORPUS=$corpus ASAN_OPTIONS=detect_leaks=0 .build/fuzz/debug/Fuzz "${budget[@]}" \
    -max_len=5000 -timeout=20 -artifact_prefix=.build/fuzz/ "$corpus" >"$corpus.log" 2>&1 ||
    { tail -n 60 "$corpus.log" && exit 1; }
  echo "fuzz $target: $(tail -n 1 "$corpus.log")"
done
