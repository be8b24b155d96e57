import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { deflateSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { toBase85 } from "./src/engine/base85.ts";

const LARGEST_PAGE = 5_000_000;

/** The browser itself then keeps the promise that nothing leaves it. */
const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "font-src data:",
  "worker-src blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** As data and not as a script's string, which would take a tenth of a second more to read. */
function packedWasm(): Plugin {
  return {
    name: "packed-wasm",
    transformIndexHtml() {
      const wasm = readFileSync(createRequire(import.meta.url).resolve("oddsmith/oddsmith.wasm"));
      const children = toBase85(deflateSync(wasm, { level: 9, memLevel: 7 }));
      const attrs = { id: "engine", type: "text/plain" };
      return [{ tag: "script", attrs, children, injectTo: "body" }];
    },
  };
}

function sealedPage(): Plugin {
  return {
    name: "sealed-page",
    apply: "build",
    transformIndexHtml: (html) =>
      html.replace(
        "<title>",
        `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />$&`,
      ),
    writeBundle(_, bundle) {
      const page = bundle["index.html"];
      const size = page?.type === "asset" ? Buffer.byteLength(page.source) : Infinity;
      if (size > LARGEST_PAGE) this.error(`the page has ${size} bytes, over ${LARGEST_PAGE}`);
    },
  };
}

export default defineConfig({
  plugins: [packedWasm(), viteSingleFile(), sealedPage()],
  build: {
    modulePreload: false,
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  server: { fs: { allow: [".", "../examples", "../bindings/js"] } },
});
