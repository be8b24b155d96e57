# shellcheck shell=bash
# The oldest Rust that we support, with its libraries for aarch64 and wasm32, from conda-forge.

# Installs it in target/ if it is not there, and makes $cargo build with it.
use_oldest_rust() {
  local root version toolchain host
  root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
  version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  toolchain=$root/target/rust-$version
  host=$(rustc --print host-tuple)
  if [ ! -x "$toolchain/bin/cargo" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "error: Rust lacks a target: add it with rustup, or install micromamba to get Rust $version" >&2
      exit 1
    fi
    # Without their dependencies, which are a C compiler of over 1 GB. The system's does as well.
    micromamba create -qy --no-deps -p "$toolchain" -c conda-forge libgcc libzlib \
      rust{,-std-{"$host",aarch64-unknown-linux-gnu,wasm32-unknown-unknown}}"=$version"
  fi
  host=${host//-/_}
  export RUSTC=$toolchain/bin/rustc "CARGO_TARGET_${host^^}_LINKER=cc"
  # shellcheck disable=SC2034 # It is for the caller.
  cargo=$toolchain/bin/cargo
}
