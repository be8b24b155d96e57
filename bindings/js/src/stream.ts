import { allDigits, call } from "./engine.js";
import type { Numeric } from "./options.js";
import * as wasm from "./wasm/oddsmith.js";

export function randomSeed(): bigint {
  return crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n;
}

/** Replayable random draws: the same in every language and release. */
export class Stream {
  /** @internal */
  readonly inner: wasm.Stream;

  /** Stream `number` of a seed from 0 to 2^64 - 1. Without a seed, it takes a random one. */
  constructor(seed: Numeric = randomSeed(), { number = 0 }: { number?: Numeric } = {}) {
    this.inner = call(() => new wasm.Stream(allDigits(seed, "seed"), String(number)));
  }

  get seed(): bigint {
    return this.inner.seed();
  }

  get number(): number {
    return this.inner.number();
  }

  /** The number of the next draw. Setting it goes to any draw at once. */
  get position(): bigint {
    return this.inner.position();
  }

  set position(draw: Numeric) {
    call(() => this.inner.seek(allDigits(draw, "position")));
  }

  /** Frees the engine's copy at once, and not when this is collected. */
  free(): void {
    this.inner.free();
  }
}
