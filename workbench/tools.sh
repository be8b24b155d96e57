# shellcheck shell=bash
# Gets what the workbench needs, and builds it. The caller is in the project's root.

has_node() {
  command -v npm >/dev/null &&
    node -e 'const [a, b] = process.versions.node.split(".").map(Number)
      process.exit(a > 22 || (a === 22 && b >= 12) || (a === 20 && b >= 19) ? 0 : 1)' 2>/dev/null
}

# Node.js and Rust are the machine's own if it has them, and else come from conda-forge into target/.
need_tools() {
  local tools=$PWD/target/tools missing=()
  PATH=$tools/node/bin:$PATH:$HOME/.cargo/bin:$tools/rust/bin
  has_node || missing+=(node)
  command -v cargo >/dev/null || missing+=(rust)
  [ ${#missing[@]} -gt 0 ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "error: the workbench is built with Node.js 20.19 or 22.12 and later, and with Rust. Missing: ${missing[*]}" >&2
    echo "   = install that (nodejs.org, rustup.rs), or install micromamba, with which this script gets it" >&2
    exit 1
  fi
  has_node || micromamba create -qy -p "$tools/node" -c conda-forge 'nodejs>=22.12'
  command -v cargo >/dev/null || micromamba create -qy -p "$tools/rust" -c conda-forge rust rust-std-wasm32-unknown-unknown
}

# Debian's, unless there is one already.
need_chromium() {
  if [ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then
    return
  fi
  local apt=(apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -y --no-install-recommends chromium >/dev/null
}

# Installs a folder's locked packages, unless it has since the lock last changed.
need_packages() {
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] ||
    (cd "$1" && npm ci --no-audit --no-fund --loglevel=error)
}

# Writes bindings/js/dist and workbench/dist/index.html.
build_workbench() {
  need_tools
  need_packages workbench
  npm --prefix workbench run --silent build
}
