// In Node the engine starts at once, and paths name files on the disk.

import { readFileSync } from "node:fs";

import { initOnDisk } from "./engine.js";
import { failure } from "./error.js";

initOnDisk(readFileSync(new URL("wasm/oddsmith_bg.wasm", import.meta.url)), (name) => {
  try {
    return readFileSync(name);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return undefined;
    throw failure("io", `cannot read \`${name}\`: ${message}`, "check the path", error);
  }
});

export * from "./index.js";
