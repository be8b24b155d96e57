import type * as answers from "./answers.js";
import { allDigits, call, callWith, encoded } from "./engine.js";
import { failure } from "./error.js";
import { bytesOf, type Host } from "./host.js";
import type * as options from "./options.js";
import type { Player } from "./player.js";
import { Quantity, type QuantityJson } from "./quantity.js";
import { report, withHidden, type Report, type WithPage } from "./report.js";
import { randomSeed } from "./stream.js";
import type * as wasm from "./wasm/oddsmith.js";

/** One outcome of a roll, with all its repeats. */
export interface Hit {
  outcome: string;
  label: string | null;
  count: number;
  damage: Quantity;
  value: Quantity;
}

export interface Rolled {
  /** The first outcome, which for most tables is the only one, or null for nothing. */
  outcome: string | null;
  hits: Hit[];
  damage: Quantity;
  value: Quantity;
}

export interface OddsReport extends Report<answers.Odds>, WithPage {
  /** The odds of the outcome of this name. */
  outcome(name: string): answers.OutcomeOdds;
}

/** @internal Options for the engine, in which a player is a save. */
export function encodedWithSave(given: options.MemoryOptions): string {
  const { player } = given;
  return encoded({ ...given, player: typeof player === "string" ? player : player?.save() });
}

/** One table in a scenario, to roll and to ask about. `Rules.table` gives one. */
export class Table {
  /** What a batch holds for a roll that gave no outcome. */
  static readonly NOTHING = 2 ** 32 - 1;
  /** @internal */
  readonly inner: wasm.Table;
  readonly name: string;

  /** @internal */
  constructor(inner: wasm.Table) {
    this.inner = inner;
    this.name = inner.name();
  }

  /** The names of all the file's outcomes, which a batch of rolls holds indices into. */
  get outcomes(): string[] {
    return this.inner.outcomes();
  }

  #ask<T extends object>(command: string, given: options.MemoryOptions & Host = {}): Report<T> {
    return report(given, () => this.inner.ask(command, encodedWithSave(given)));
  }

  /** Each outcome's chance, mean count and wait, and with `why` the paths to one. */
  odds(given: options.OddsOptions = {}): OddsReport {
    const odds = this.#ask<answers.Odds & WithPage>("odds", given);
    const outcome = (name: string) => {
      const found = odds.outcomes.find((each) => each.outcome === name);
      if (found) return found;
      throw failure("invalid", `table \`${this.name}\` has no outcome \`${name}\``, "choose one from `outcomes`");
    };
    return withHidden(odds, { outcome });
  }

  /** How many rolls a goal takes. */
  wait(given: options.WaitOptions): Report<answers.Wait> {
    return this.#ask("wait", given);
  }

  /** How many swings a kill takes. */
  kill(given: options.KillOptions): Report<answers.Wait> {
    return this.#ask("kill", given);
  }

  /** The distribution of a total, after so many rolls or when a goal is reached. */
  dist(given: options.DistOptions): Report<answers.Distribution> {
    return this.#ask("dist", given);
  }

  /** The odds, or any figure, as a stat moves. */
  sweep(given: options.SweepOptions & { of: string | Iterable<string> }): Report<answers.FigureSweep>;
  sweep(given: options.SweepOptions & { of?: undefined }): Report<answers.Sweep>;
  sweep(given: options.SweepOptions): Report<answers.Sweep | answers.FigureSweep>;
  sweep(given: options.SweepOptions): Report<answers.Sweep | answers.FigureSweep> {
    return this.#ask("sweep", given);
  }

  /** The value of a stat that gives a figure. */
  tune(given: options.TuneOptions): Report<answers.Tuning> {
    return this.#ask("tune", given);
  }

  /** Whether a log of real rolls fits the table. */
  audit(log: options.Contents, given: options.AuditOptions = {}): Report<answers.Audit> {
    return report(given, () => this.inner.audit(bytesOf(log), encodedWithSave(given)));
  }

  /** The command `roll`: a report of rolls from a seed, or from a player, who is only read. */
  rolls(given: options.RollsOptions & { tally: true }): Report<answers.Tally>;
  rolls(given?: options.RollsOptions): Report<answers.Rolls>;
  rolls(given: options.RollsOptions = {}): Report<answers.Rolls | answers.Tally> {
    const seed = given.seed === undefined ? undefined : allDigits(given.seed, "seed");
    const seeded = { ...given, seed, randomSeed: randomSeed() };
    return this.#ask("roll", seeded);
  }

  /** Rolls once, and moves the player on. A roll that fails changes nothing. */
  roll(player: Player): Rolled;
  /** So many rolls' first outcomes, as indices into `outcomes`, or `Table.NOTHING`. */
  roll(player: Player, batch: { size: options.Numeric }): Uint32Array;
  roll(player: Player, batch?: { size: options.Numeric }): Rolled | Uint32Array {
    if (batch) return call(() => this.inner.batch(player.inner, String(batch.size)));
    const quantities = (key: string, value: unknown) =>
      typeof value === "object" && (key === "damage" || key === "value") ? new Quantity(value as QuantityJson) : value;
    return JSON.parse(call(() => this.inner.roll(player.inner)), quantities) as Rolled;
  }

  /** Rolls many times, moves the player on, and counts each outcome. */
  tally(player: Player, rolls: options.Numeric, limits: Pick<options.Limits, "onProgress"> = {}): Map<string, bigint> {
    const counts = callWith(limits, () => this.inner.tally(player.inner, String(rolls)));
    return new Map((JSON.parse(counts) as [string, string][]).map(([outcome, count]) => [outcome, BigInt(count)]));
  }

  /** Frees the engine's copy at once, and not when this is collected. */
  free(): void {
    this.inner.free();
  }
}
