// An answer as an object, with the other forms of it as methods.

import { call, callWith, camelCase, encoded } from "./engine.js";
import type { Host } from "./host.js";
import { Quantity, type QuantityJson } from "./quantity.js";
import type { Answer } from "./wasm/oddsmith.js";

/** The forms of an answer. They are not enumerable, so `structuredClone` copies just the data. */
export interface Forms {
  /** Remarks that are no part of the answer, which the command writes to standard error. */
  readonly remarks: string[];
  /** Whether the command would exit with 1: for a finding, a change, a log that differs or a target that is missed. */
  readonly flagged: boolean;
  text(): string;
  json(): string;
  csv(): string;
  svg(): string;
  /** Frees the engine's copy at once, and not when this is collected. The data stays, and the forms end. */
  free(): void;
}

export type Report<T> = T & Forms;

export interface WithPage {
  /** The page for players. */
  html(options?: { lang?: "en" | "zh" }): string;
}

export interface WithPolicy {
  /** The best action in each state, as CSV. */
  policy(): string;
}

export interface WithPng {
  png(): Uint8Array;
}

/** Under these the keys are names from the user's file. */
const NAMED = new Set(["counts", "state", "cells", "labels"]);
/** Under these a string is a whole number. */
const COUNTS = new Set([
  ...["p50", "p90", "p99", "max", "roll", "rolls", "count", "observed", "impossible", "paths_total", "states"],
  ...["grundy", "checked", "searched", "from", "to", "at", "win", "lose", "draw"],
]);
const DRAWS = new Set(["seed", "first_draw"]);

function count(text: string): number | bigint | string {
  if (!/^-?\d+$/.test(text)) return text;
  return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
}

function isQuantity(value: object): value is QuantityJson {
  const { value: float, exact, low } = value as Partial<QuantityJson>;
  return typeof float === "number" && (typeof exact === "string" || (typeof low === "number" && "high" in value));
}

function revived(value: unknown, key: string, isCount = COUNTS.has(key)): unknown {
  if (typeof value === "string") return DRAWS.has(key) ? BigInt(value) : isCount ? count(value) : value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => revived(item, key));
  const entries = Object.entries(value);
  if (NAMED.has(key)) {
    const isCount = (name: string) => key === "counts" || (key === "cells" && name === "grundy");
    return Object.fromEntries(entries.map(([name, each]) => [name, revived(each, "", isCount(name))]));
  }
  if (isQuantity(value)) return new Quantity(value);
  // What a row `rolls` is a table, whose name may be all digits.
  const keyOf = (name: string) => (name === "rolls" && "outcome" in value ? "table" : name);
  return Object.fromEntries(entries.map(([name, each]) => [camelCase(name), revived(each, keyOf(name))]));
}

/** Defines properties that copying and listing pass over. */
export function withHidden<T extends object, U extends object>(data: T, more: U): T & U {
  for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(more))) {
    Object.defineProperty(data, name, { ...property, enumerable: false });
  }
  return data as T & U;
}

/** @internal Asks, and reads the answer's JSON. With `lines`, that has an object a line, to list under this key. */
export function report<T extends object>(host: Host, ask: () => Answer, lines?: string): Report<T> {
  const answer = callWith(host, ask);
  const text = (form: string, options = {}) => callWith(host, () => answer.text(form, encoded(options)));
  const parsed = (): unknown => {
    const parse = (json: string): unknown => JSON.parse(json);
    return lines ? { [lines]: text("json").trimEnd().split("\n").map(parse) } : parse(text("json"));
  };
  return withHidden(revived(parsed(), "") as T, {
    get remarks() {
      return call(() => answer.remarks());
    },
    flagged: answer.flagged(),
    text: () => text("text"),
    json: () => text("json"),
    csv: () => text("csv"),
    svg: () => text("svg"),
    html: (options?: object) => text("html", options),
    policy: () => text("policy"),
    png: () => callWith(host, () => answer.png()),
    free: () => answer.free(),
    toString: () => text("text"),
    toJSON: parsed,
  });
}
