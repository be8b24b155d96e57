import { call } from "./engine.js";
import type { Numeric } from "./options.js";
import { Quantity, type QuantityJson } from "./quantity.js";
import type { Stream } from "./stream.js";
import * as wasm from "./wasm/oddsmith.js";

/** Picks an index by weight, exactly. */
export class RoundTable {
  readonly #inner: wasm.RoundTable;

  constructor(weights: Iterable<Numeric>) {
    if (typeof weights !== "object") throw new TypeError("a round table takes a list of weights");
    this.#inner = weights instanceof wasm.RoundTable ? weights : call(() => new wasm.RoundTable(Array.from(weights, String)));
  }

  get chances(): Quantity[] {
    return (JSON.parse(call(() => this.#inner.chances())) as QuantityJson[]).map((json) => new Quantity(json));
  }

  /** A table in which one row has this chance, and the others are scaled in proportion. */
  adjust(index: number, chance: Numeric): RoundTable {
    return new RoundTable(call(() => this.#inner.adjust(String(index), String(chance))) as never);
  }

  /** One index, or `size` of them. */
  roll(stream: Stream): number;
  roll(stream: Stream, options: { size: Numeric }): Uint32Array;
  roll(stream: Stream, options?: { size: Numeric }): number | Uint32Array {
    return call(() => (options ? this.#inner.batch(stream.inner, String(options.size)) : this.#inner.roll(stream.inner)));
  }

  /** Frees the engine's copy at once, and not when this is collected. */
  free(): void {
    this.#inner.free();
  }
}
