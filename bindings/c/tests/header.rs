//! The committed header is the one that the source gives.

use std::{env, fs};

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write("include/oddsmith.h", &header).unwrap();
    }
    assert!(
        fs::read("include/oddsmith.h").unwrap() == header,
        "include/oddsmith.h is stale: run UPDATE_HEADER=1 cargo test -p oddsmith-c --features header"
    );
}
