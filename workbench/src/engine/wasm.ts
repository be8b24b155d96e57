import { inflate } from "../store/bytes";
import { fromBase85 } from "./base85";

async function compiled() {
  const packed = document.getElementById("engine")?.textContent ?? "";
  return WebAssembly.compile(await inflate(fromBase85(packed)));
}

/** The library, which the build packs into the page. It is compiled once, for all workers. */
export const wasm = compiled();
