# shellcheck shell=bash
for target in fuzz/fuzz_targets/*.rs; do
    fuzz/run.sh "$(basename "$target" .rs)" -seed=1 -runs=20000 -verbosity=0 >target/fuzz.log 2>&1 || {
        tail -n 60 target/fuzz.log
        exit 1
    }
    echo "$target: ok"
done
