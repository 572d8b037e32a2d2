//! Leaves unwind tables out of the release binary on Linux. It never unwinds, and they are a tenth of its size.
//!
//! `-C force-unwind-tables=no` cannot do this: with LTO, the standard library's debug info brings them back.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=no-unwind-tables.ld");
    let is = |name: &str, value: &str| var(name).unwrap_or_default() == value;
    // Flags or a linker of the user's own may need the tables, or may not read the script.
    let is_stock_link = is("CARGO_ENCODED_RUSTFLAGS", "") && is("RUSTC_LINKER", "");
    if is_stock_link && is("OPT_LEVEL", "z") && is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu")
    {
        let folder = var("CARGO_MANIFEST_DIR").unwrap_or_default();
        for argument in ["-Wl,--no-eh-frame-hdr", "-T", &format!("{folder}/no-unwind-tables.ld")] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}
