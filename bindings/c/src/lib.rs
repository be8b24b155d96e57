//! oddsmith's tables for C. `include/oddsmith.h` is generated from this source, and the rules at
//! its top (in `cbindgen.toml`) are the safety contract of every function here.
//!
//! A handle arrives as an `Option` of a reference or a `Box`, which has the layout of a nullable
//! pointer. So only strings, arrays and reports need `unsafe`.

#![allow(unsafe_code, reason = "this is the C interface")]

#[cfg(not(panic = "unwind"))]
compile_error!("a panic must become an error code, so build with panic = \"unwind\"");

mod arguments;
mod failure;
mod fraction;
mod odds;
mod player;
mod report;
mod rolled;
mod round_table;
mod rules;
mod scenario;
mod stream;
mod table;

// The header lets threads share the handles, which add to these only what they own.
const _: () = {
    use oddsmith::{Player, RoundTable, Rules, Scenario, ScenarioBuilder, Table, VaryingTable};
    const fn shared<T: Send + Sync>() {}
    shared::<(Rules, ScenarioBuilder, Scenario, Table, VaryingTable, Player, RoundTable)>();
};

/// This header's release: major * 1000000 + minor * 1000 + patch.
pub const ODDSMITH_VERSION: u32 = 1_001_000;

/// The library's release. A program needs one that is at least its `ODDSMITH_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_version() -> u32 {
    ODDSMITH_VERSION
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_packages() {
        let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
        assert_eq!(parts.fold(0, |whole, part| whole * 1000 + part), super::oddsmith_version());
    }
}
