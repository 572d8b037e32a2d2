#!/bin/sh
# Usage: fuzz/run.sh TARGET [LIBFUZZER_FLAG...]
# Runs a target under AddressSanitizer, with the dictionary and its seeds. New inputs go to fuzz/corpus/TARGET.
set -eu
cd "$(dirname "$0")"
if [ ! -f "fuzz_targets/${1:-}.rs" ]; then
    echo "usage: fuzz/run.sh TARGET [LIBFUZZER_FLAG...], such as: fuzz/run.sh split -max_total_time=300" >&2
    echo "targets: $(basename -s .rs fuzz_targets/*.rs | xargs)" >&2
    exit 2
fi
target=$1
shift
case $target in
split | expat) seeds=seeds/reports ;;
diagnose) seeds="seeds/logs seeds/reports" ;;
stored) seeds="seeds/stored seeds/reports" ;;
# The others read their input as decisions, and need no seeds.
*) seeds= ;;
esac
mkdir -p "corpus/$target"
# Tracing each comparison of a byte would take a quarter of the time, and the dictionary has the words.
# shellcheck disable=SC2086 # one word for each folder
RUSTC_BOOTSTRAP=1 exec cargo fuzz run --no-trace-compares --fuzz-dir . "$target" "corpus/$target" $seeds -- \
    -dict=junit.dict -timeout=10 "$@"
