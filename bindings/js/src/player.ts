import { allDigits, asText, call } from "./engine.js";
import { failure } from "./error.js";
import type { Numeric } from "./options.js";
import type { Rules } from "./rules.js";
import { randomSeed } from "./stream.js";
import type { Table } from "./table.js";
import * as wasm from "./wasm/oddsmith.js";

export interface PlayerOptions {
  /** From 0 to 2^64 - 1. Without it, the player takes a random one. */
  seed?: Numeric;
  /** Which of the seed's streams to use. */
  stream?: Numeric;
}

/** All that rolls change: a stream, and the pity, bags and variables of one set of rules. */
export class Player {
  /** @internal */
  inner: wasm.Player;
  /** What the save held that the rules have no place for. */
  unplaced: string[] = [];

  constructor(options: PlayerOptions = {}) {
    if (typeof options !== "object") throw new TypeError("a player takes options, as in new Player({ seed: 42n })");
    const { seed = randomSeed(), stream = 0, ...rest } = options;
    const [other] = Object.keys(rest);
    if (other) throw failure("invalid", `a player has no option \`${other}\``, "it takes seed and stream");
    this.inner = call(() => new wasm.Player(allDigits(seed, "seed"), String(stream)));
  }

  /** Opens a save from any language. */
  static restore(rules: Rules, save: string): Player {
    const player = new Player({ seed: 0 });
    player.unplaced = call(() => player.inner.restore(rules.inner, asText(save, "save")));
    return player;
  }

  /** The player as JSON. */
  save(): string {
    return call(() => this.inner.save());
  }

  get seed(): bigint {
    return this.inner.seed();
  }

  /** Which of the seed's streams it rolls. */
  get stream(): number {
    return this.inner.stream();
  }

  /** The number of the next draw. */
  get position(): bigint {
    return this.inner.position();
  }

  /** The rolls that have gone by without an outcome. */
  since(table: Table, outcome: string): number {
    return Number(call(() => this.inner.since(table.inner, String(outcome))));
  }

  setSince(table: Table, outcome: string, rolls: Numeric): void {
    call(() => this.inner.set_since(table.inner, String(outcome), String(rolls)));
  }

  /** A variable of the state of a table's rules. */
  variable(table: Table, name: string): number {
    return Number(call(() => this.inner.variable(table.inner, asText(name, "name"))));
  }

  setVariable(table: Table, name: string, value: Numeric): void {
    call(() => this.inner.set_variable(table.inner, asText(name, "name"), String(value)));
  }

  /** Frees the engine's copy at once, and not when this is collected. */
  free(): void {
    this.inner.free();
  }
}
