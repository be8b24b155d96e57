#!/usr/bin/env bash
# Builds the npm package, and on it dist/index.html. It fails if the page passes 5 MB.
set -euo pipefail
cd "$(dirname "$0")/.."
source workbench/tools.sh

need_tools
need_packages bindings/js
npm --prefix bindings/js run --silent build
cd workbench
node_modules/.bin/vite build --logLevel warn
