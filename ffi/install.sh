#!/bin/sh
# Usage: ffi/install.sh PREFIX
# Installs the headers, the static and shared libraries, and their pkg-config and CMake files. For ELF systems.
# DESTDIR stages the files somewhere else, for packaging.
set -eu
if [ $# -ne 1 ] || [ -z "$1" ] || [ "${1#-}" != "$1" ]; then
    echo "usage: $0 PREFIX" >&2
    exit 2
fi
case $1 in
/*) prefix=$1 ;;
*) prefix=$PWD/$1 ;;
esac
ffi=$(cd "$(dirname "$0")" && pwd)
lib=${DESTDIR:-}$prefix/lib
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$ffi/../Cargo.toml")
# Before 1.0, each minor version has its own ABI.
case $version in
0.*) abi=${version%.*} ;;
*) abi=${version%%.*} ;;
esac
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$ffi/prelink.sh" "$work/junit_collision.o"
"${AR:-ar}" rcsD "$work/libjunit_collision.a" "$work/junit_collision.o"
"${CC:-cc}" -shared -s -Wl,-soname,"libjunit_collision.so.$abi" -Wl,-z,defs,-z,noexecstack,-z,relro,-z,now \
    "$work/junit_collision.o" -o "$work/libjunit_collision.so.$version"

mkdir -p "${DESTDIR:-}$prefix/include" "$lib/pkgconfig" "$lib/cmake/junit-collision"
install -m 644 "$ffi"/../include/junit_collision.h* "${DESTDIR:-}$prefix/include"
install -m 644 "$work/libjunit_collision.a" "$lib"
install -m 755 "$work/libjunit_collision.so.$version" "$lib"
ln -sf "libjunit_collision.so.$version" "$lib/libjunit_collision.so.$abi"
ln -sf "libjunit_collision.so.$abi" "$lib/libjunit_collision.so"

pkg_config_file() {
    cat >"$lib/pkgconfig/$1.pc" <<EOF
prefix=$(printf %s "$prefix" | sed 's/ /\\ /g')
includedir=\${prefix}/include
libdir=\${prefix}/lib

Name: $1
Description: Finds JUnit records that share an identity, and the failed tests in a job's output
Version: $version
Cflags: -I\${includedir}
Libs: $2
EOF
}
pkg_config_file junit-collision "-L\${libdir} -ljunit_collision"
pkg_config_file junit-collision-static "\${libdir}/libjunit_collision.a"

for template in "$ffi"/cmake/*.in; do
    sed "s/@VERSION@/$version/; s/@ABI@/$abi/" "$template" >"$lib/cmake/junit-collision/$(basename "$template" .in)"
done
