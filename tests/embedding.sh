#!/bin/bash
# Usage: tests/embedding.sh CLI [PART...]
# Installs the C library, and runs the named parts of tests/embedding, or all, each in a folder outside the checkout.
# shellcheck disable=SC2034,SC2317 # the parts use these variables and functions
set -euo pipefail
cli=$(realpath "$1")
shift
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=$work/prefix
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} LC_ALL=C
export CGO_ENABLED=1
# A cross build picks its own compiler. Go may have been built to have none.
unset CC
go() { CC=cc command go "$@"; }

fail() {
    echo "$1" >&2
    exit 1
}
with_status() { "$@" || echo "exit $?"; }
quietly() { "$@" >"$work/log" 2>&1 || fail "$(cat "$work/log")"; }

# same_as_cli ARGUMENT... -- PROGRAM...
same_as_cli() {
    local arguments=()
    while [ "$1" != -- ]; do
        arguments+=("$1")
        shift
    done
    diff <(with_status "$cli" --format json "${arguments[@]}") <(with_status "${@:2}" "${arguments[@]}") ||
        fail "${*:2} differs from the CLI on ${arguments[0]}"
}

same_as_cli_on_fixtures() {
    local report reports
    mapfile -t reports < <(find "$root/examples" "$root/tests/fixtures" -name '*.xml' | sort)
    for report in "${reports[@]}"; do
        same_as_cli "$report" -- "$1"
    done
    same_as_cli "${reports[@]}" -- "$1"
}

# build_rust SOURCE FEATURES builds it in this folder, as a package of its own, into ./audit.
build_rust() {
    mkdir src
    cp "$1" src/main.rs
    cp "$root/Cargo.lock" .
    cat >Cargo.toml <<END
[package]
name = "outside"
edition = "2024"

[dependencies]
junit-collision-core = { path = "$root/core", features = $2 }
END
    cargo build --quiet
    cp "$CARGO_TARGET_DIR/debug/outside" audit
}

# The installed tree must work wherever it is moved.
"$root/ffi/install.sh" "$work/elsewhere"
mv "$work/elsewhere" "$prefix"
read -ra static <<<"$(pkg-config --cflags --libs junit-collision-static)"
read -ra shared <<<"$(pkg-config --cflags --libs junit-collision) -Wl,-rpath,$prefix/lib"
strict=(-g -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror -pthread)
sanitize=("-fsanitize=address,undefined" -fno-sanitize-recover=all)

[ $# -gt 0 ] || set -- c cpp go rust memory cmake firmware released
for part in "$@"; do
    mkdir "$work/$part"
    cd "$work/$part"
    # shellcheck source=/dev/null
    . "$root/tests/embedding/$part.sh"
    echo "embedding: $part passed (at $SECONDS s)"
done
