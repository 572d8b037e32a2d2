# shellcheck shell=bash disable=SC2154 # tests/embedding.sh sets the variables
# The examples and tests of release 0.1.0, unchanged, against this library.
release=d0f368c
if ! git -C "$root" cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "SKIPPED: this clone does not hold release 0.1.0"
    return
fi
git -C "$root" archive $release core/examples examples tests/c tests/cpp tests/go | tar x

cc -std=c99 "${strict[@]}" tests/c/api.c "${static[@]}" -lm -o test
./test
cc -std=c99 "${strict[@]}" examples/c/audit.c "${static[@]}" -o audit
same_as_cli_on_fixtures ./audit

c++ -std=c++17 "${strict[@]}" tests/cpp/wrapper.cpp "${static[@]}" -o test
./test
quietly cmake -S examples/cpp -B example -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build example
quietly ctest --test-dir example

mkdir ffi
cp -r "$root/ffi/go" ffi
(cd tests/go && go test -count=1 .)

build_rust core/examples/audit.rs '[]'
same_as_cli examples/shards/*.xml -- ./audit
