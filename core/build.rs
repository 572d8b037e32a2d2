//! Sets `cfg(for_speed)` unless the build asks for small code. Forced inlining doubles the size of firmware.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(for_speed)");
    if matches!(std::env::var("OPT_LEVEL").as_deref(), Ok("2" | "3")) {
        println!("cargo::rustc-cfg=for_speed");
    }
}
