// In Node the engine starts at once, and paths name files on the disk.

import { readFileSync } from "node:fs";

import { initOnDisk } from "./engine.js";

initOnDisk(readFileSync(new URL("wasm/oddsmith_bg.wasm", import.meta.url)), (name) => {
  try {
    return readFileSync(name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
});

export * from "./index.js";
