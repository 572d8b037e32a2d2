# shellcheck shell=bash
for manifest in Cargo.toml fuzz/Cargo.toml bench/peers/rust/Cargo.toml; do
    cargo fmt --check --all --manifest-path $manifest
    cargo clippy --quiet --locked --workspace --all-targets --manifest-path $manifest -- -D warnings
done
cargo clippy --quiet --locked -p junit-collision-ffi --no-default-features --features standalone --release -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --quiet --locked --no-deps --workspace

git ls-files -z '*.sh' .ci/run bench/run | xargs -0 shellcheck
ruff check --quiet
ruff format --check --quiet
mypy --strict --no-error-summary bench
git ls-files -z '*.c' '*.cpp' '*.hpp' 'tests/*.h' 'examples/*.h' | xargs -0 clang-format --dry-run -Werror
git ls-files -z '*.c' ':!examples/firmware' | xargs -0 -I {} clang-tidy --quiet {} -- -std=c99 -Iinclude
git ls-files -z '*.cpp' | xargs -0 -I {} clang-tidy --quiet {} -- -std=c++17 -Iinclude
clang-tidy --quiet examples/firmware/main.c -- -std=c99 -Iinclude --target=thumbv7em-none-eabi -ffreestanding
gofmt -l ffi/go tests/go | diff /dev/null -
actionlint examples/ci/github.yml
check-jsonschema --quiet --builtin-schema vendor.gitlab-ci examples/ci/gitlab.yml
