#!/bin/sh
# Builds the firmware, runs it under QEMU, and prints its flash, stack and block use.
# Needs arm-none-eabi-gcc, qemu-system-arm, and Rust's thumbv7em-none-eabi target or its rust-src component.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
target=${CARGO_TARGET_DIR:-$root/target}
triple=thumbv7em-none-eabi

if [ ! -d "$(rustc --print target-libdir --target $triple)" ]; then
    export RUSTC_BOOTSTRAP=1
    set -- -Zbuild-std=core
fi
# The unrolled SHA-256 takes 7 KB.
export RUSTFLAGS='--cfg sha2_backend_soft="compact"'
cargo rustc --quiet --locked --manifest-path "$root/ffi/Cargo.toml" --target-dir "$target" --profile firmware \
    --no-default-features --features standalone --crate-type staticlib --target $triple "$@"

image=$target/$triple/firmware/audit.elf
arm-none-eabi-gcc -std=c99 -Wall -Wextra -Werror -mcpu=cortex-m4 -mthumb -Os -ffreestanding -nostdlib \
    -I "$root/include" -T "$here/cortex-m4.ld" -Wl,--gc-sections,-z,noexecstack \
    "$here/main.c" "$target/$triple/firmware/libjunit_collision.a" -o "$image"

timeout 20 qemu-system-arm -M mps2-an386 -nographic -nic none -semihosting -kernel "$image" </dev/null 2>&1
arm-none-eabi-size "$image" | awk 'NR == 2 { print "flash " $1 " bytes" }'
