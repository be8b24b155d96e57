# shellcheck shell=bash
# What .ci/bindings and bindings/bench share. Source it in the repository's root.

tools=$PWD/target/bindings-tools
export DOTNET_ROOT=$tools/lib/dotnet DOTNET_CLI_HOME=$tools/home
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

install_tools() {
  [ ! -e "$tools/installed" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "error: the bindings' checks need micromamba, to install .NET and Mono" >&2
    return 1
  fi
  # SDK 8 comes with the reference assemblies of .NET Standard 2.1. SDK 10 fetches them from NuGet.
  rm -rf "$tools"
  micromamba create -qy -p "$tools" -c conda-forge dotnet-sdk=8 mono=6.12 >&2
  touch "$tools/installed"
}

dotnet() { "$DOTNET_ROOT/dotnet" "$@"; }

build_csharp() { dotnet build bindings/Bindings.sln -c Release -v quiet --disable-build-servers; }

# Compiles against the header, and allows no warning.
strictly() { "$@" -O2 -g -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -Ibindings/c/include; }

# Chooses the Cargo profile, `debug` or `release`, whose libraries the programs below use.
use_profile() {
  built=$PWD/target/$1
  out=$built/bindings
  mkdir -p "$out"
  export LD_LIBRARY_PATH=$built${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  strictly cc -std=c99 bindings/replay/replay.c -L"$built" -loddsmith_c -o "$out/replay"
}

# Runs a C# program on `dotnet` or on `mono`, the runtime from which Unity's descends.
csharp() {
  local program=target/csharp/bin/$2/release/$2.dll
  case $1 in
    dotnet) dotnet exec --runtimeconfig bindings/csharp/runtimeconfig.json "$program" "${@:3}" ;;
    mono) "$tools/bin/mono" "$program" "${@:3}" ;;
  esac
}

# Does some steps through `rust`, `c`, `dotnet` or `mono`.
replay() {
  case $1 in
    rust) "$built/examples/replay" "${@:2}" ;;
    c) "$out/replay" "${@:2}" ;;
    *) csharp "$1" Replay "${@:2}" ;;
  esac
}
