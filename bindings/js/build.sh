#!/usr/bin/env bash
# Builds the package into dist/, and first gets what it lacks for WebAssembly.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=bindings/toolchain.sh
source ../toolchain.sh

target=wasm32-unknown-unknown
built=$(cd ../.. && pwd)/target/js
cargo=cargo
has_target() { [ -d "$(rustc --print target-libdir --target $target)" ]; }
if ! has_target && ! { rustup target add $target 2>/dev/null && has_target; }; then
  use_oldest_rust
fi

"$cargo" build --locked --target-dir "$built" --package oddsmith-js --target $target --profile wasm
rm -rf dist src/wasm
# It runs once, so optimising it would cost more than it saves.
"$cargo" run --locked --target-dir "$built" --config profile.dev.opt-level=0 \
  --package oddsmith-bindgen --example bindgen -- "$built/$target/wasm/oddsmith_js.wasm" src/wasm
npx --no tsc
cp -R src/wasm dist/wasm
cp ../../LICENSE-* .
