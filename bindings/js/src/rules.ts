import type * as answers from "./answers.js";
import { asText, call, callWith, encoded, orDisk } from "./engine.js";
import { bytesOf, type Host } from "./host.js";
import type * as options from "./options.js";
import { report, type Report, type WithPolicy } from "./report.js";
import { encodedWithSave, Table } from "./table.js";
import * as wasm from "./wasm/oddsmith.js";

/** A file that has been read and checked, with all that it includes. */
export class Rules {
  /** @internal */
  readonly inner: wasm.Rules;

  /** @internal */
  constructor(inner: wasm.Rules) {
    this.inner = inner;
  }

  /** How sheets were read: what was skipped, ignored or inferred. */
  get notes(): string[] {
    return this.inner.notes();
  }

  get tables(): string[] {
    return this.inner.names("tables");
  }

  get stats(): string[] {
    return this.inner.names("stats");
  }

  get buffs(): string[] {
    return this.inner.names("buffs");
  }

  get variables(): string[] {
    return this.inner.names("variables");
  }

  get outcomes(): string[] {
    return this.inner.names("outcomes");
  }

  /** A table in a scenario. Without a name it is the file's first. */
  table(name?: string, given?: options.TableOptions): Table;
  table(given: options.TableOptions): Table;
  table(first?: string | options.TableOptions, given: options.TableOptions = {}): Table {
    const named = typeof first === "object" && first !== null ? first : { ...given, table: first };
    return new Table(call(() => this.inner.table(encodedWithSave(named))));
  }

  #ask<T extends object>(command: string, given: options.MemoryOptions & Host = {}): Report<T> {
    return report(given, () => this.inner.ask(command, encodedWithSave(given)));
  }

  /** Mistakes and surprises. */
  check(given: options.CheckOptions = {}): Report<answers.Check> {
    return this.#ask("check", given);
  }

  /** What changes from these rules to newer ones. */
  diff(newer: Rules, given: options.DiffOptions = {}): Report<answers.Diff> {
    return report(given, () => this.inner.diff(newer.inner, encodedWithSave(given)));
  }

  /** One self-contained TOML file. */
  export(): Report<{ toml: string }> {
    return this.#ask("export", {});
  }

  /** Best play in the file's duel. */
  duel(given: options.BestPlayOptions = {}): Report<answers.Duel & WithPolicy> {
    return this.#ask("duel", given);
  }

  /** The best choices in the file's plan. */
  plan(given: options.BestPlayOptions = {}): Report<answers.Plan & WithPolicy> {
    return this.#ask("plan", given);
  }

  /** As `Table.dist`, which a plan needs no table for. */
  dist(given: options.DistOptions): Report<answers.Distribution> {
    return this.#ask("dist", given);
  }

  /** As `Table.sweep`, which the score of a duel or a plan needs no table for. */
  sweep(given: options.SweepOptions & { of: string | Iterable<string> }): Report<answers.FigureSweep> {
    return this.#ask("sweep", given);
  }

  /** As `Table.tune`, which the score of a duel or a plan needs no table for. */
  tune(given: options.TuneOptions): Report<answers.Tuning> {
    return this.#ask("tune", given);
  }

  /** Frees the engine's copy at once, and not when this is collected. */
  free(): void {
    this.inner.free();
  }
}

/** Loads any file that the command reads, or `example:NAME`, from `files` or in Node from the disk. */
export function load(path: string, given: options.LoadOptions = {}): Rules {
  const read = () => new wasm.Rules(asText(path, "path"), undefined, encoded(given));
  return new Rules(callWith({ files: orDisk(given.files) }, read));
}

/** Loads text or bytes. It never reads the disk: includes come from `files`. */
export function loads(contents: options.Contents, { name = "rules.toml", ...given }: options.LoadsOptions = {}): Rules {
  return new Rules(callWith(given, () => new wasm.Rules(asText(name, "name"), bytesOf(contents), encoded(given))));
}
