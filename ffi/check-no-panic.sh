#!/bin/sh
# Proves that the release C library has no panic site of our own.
#
# Every panic ends in `abort`. Three dependencies keep panic paths, and the core calls them only through functions
# named *_with_DEPENDENCY. This cuts those functions' outgoing references, lets the linker drop what is then out of
# reach of the exports, and checks that `abort` went with it.
set -eu
ffi=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

reaches_abort() {
    # shellcheck disable=SC2046 # one word for each flag and each name
    ld -r --gc-sections $(nm -g --defined-only "$1" | awk '{ print "-u", $3 }') "$1" -o "$work/kept.o"
    readelf -rW "$work/kept.o" | grep -qw abort
}

"$ffi/prelink.sh" "$work/whole.o"
reaches_abort "$work/whole.o" || { echo "the check is blind: it finds no panic path even in the dependencies" >&2; exit 1; }

set --
for dependency in xmlparser encoding_rs serde_json_core; do
    set -- "$@" --remove-relocations=".text.*_with_$dependency*" --remove-relocations=".rodata.*_with_$dependency*"
done
objcopy "$@" "$work/whole.o" "$work/cut.o"
if reaches_abort "$work/cut.o"; then
    echo "a panic is reachable from these:" >&2
    readelf -rW "$work/kept.o" | awk '/^Relocation section/ { from = $3 } from !~ /eh_frame/ && $5 ~ /4core.*(panic|_fail)/ { print from, $5 }' | sort -u | c++filt >&2
    exit 1
fi
echo "no panic site outside xmlparser, encoding_rs and serde-json-core"
