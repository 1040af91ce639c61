#!/usr/bin/env bash
# Runs libFuzzer with AddressSanitizer on each parser, starting from the saved corpus.
# Usage: Scripts/fuzz.sh [--save] [SECONDS] [TARGET...]
#   SECONDS  for each target (default 120)
#   --save   afterwards, replace Tests/Fuzz/Corpus, which every test run replays
set -euo pipefail
cd "$(dirname "$0")/.."

saves=false
if [[ ${1-} == --save ]]; then saves=true && shift; fi
seconds=${1:-120} targets=("${@:2}")
if ((${#targets[@]} == 0)); then
  mapfile -t targets < <(basename -s .txt Tests/Fuzz/Corpus/*.txt)
fi
most_saved=100

Scripts/dependencies.sh core helpers
PINCTL_FUZZ=1 swift build --scratch-path .build/fuzz --product Fuzz -Xswiftc -O -Xswiftc -warnings-as-errors \
  -Xswiftc -sanitize=fuzzer,address 2>&1 | sed "/Cannot export local symbol/d"

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# fuzz ARGUMENT...: runs the current target, and shows its log if it fails.
fuzz() {
  # Swift's runtime keeps its caches until exit, which the leak check would report.
  FUZZ_TARGET=$target FUZZ_CORPUS=$corpus FUZZ_SCRATCH=$(mktemp -d -p "$scratch") ASAN_OPTIONS=detect_leaks=0 \
    .build/fuzz/debug/Fuzz -max_len=5000 -timeout=20 -artifact_prefix=.build/fuzz/ "$@" >"$corpus.log" 2>&1 ||
    { tail -n 60 "$corpus.log" && exit 1; }
}

for target in "${targets[@]}"; do
  corpus=.build/fuzz/corpus/$target saved=Tests/Fuzz/Corpus/$target.txt
  mkdir -p "$corpus"
  number=0
  while read -r line; do
    number=$((number + 1))
    base64 -d <<<"$line" >"$corpus/saved-$number"
  done <"$saved"
  fuzz -max_total_time="$seconds" "$corpus"
  echo "fuzz $target: $(tail -n 1 "$corpus.log")"
  $saves || continue

  # Counting only which code an input reaches, and not how often, keeps the set small.
  mkdir "$scratch/$target"
  fuzz -set_cover_merge=1 -use_counters=0 "$scratch/$target" "$corpus"
  for file in "$scratch/$target"/*; do base64 -w 0 "$file" && echo; done | sed -n "1,${most_saved}p" | sort >"$saved"
done
