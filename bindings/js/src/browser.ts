// In a browser the engine is fetched from beside this file, where a bundler finds it too.

import { init as start, type EngineSource } from "./engine.js";

export * from "./index.js";

export function init(source?: EngineSource | Promise<EngineSource>): Promise<void> {
  return start(source ?? new URL("./wasm/oddsmith_bg.wasm", import.meta.url));
}
