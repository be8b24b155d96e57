//! Gives the engine the stack that the command has, since formulas and tables nest 256 deep.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
    }
}
