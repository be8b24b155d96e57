// A piece of work: the files, the scenario and what is being asked.
import type { Choices, File, Pair, SheetOptions, Source, Subject } from "../engine/protocol";

export interface Work extends Subject {
  id: string;
  updated: number;
  view: string;
  /** What was typed in the views' fields. */
  fields: Pair[];
  /** The version to compare with. */
  pinned?: Subject;
  /** The log to audit, which links leave out. */
  log?: Source;
}

export const NO_CHOICES: Choices = {
  set: [],
  buffs: [],
  pin: [],
  adjust: [],
  at: [],
  since: [],
  limits: [],
};

export const LIMITS = ["maxStates", "maxWork", "maxBytes"];

export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join();
}

export function newSource(main: string, files: File[], sheet: SheetOptions = {}): Source {
  return { stamp: newId(), main, files, sheet };
}

export function newWork(source: Source, more: Partial<Work> = {}): Work {
  const blank = { choices: NO_CHOICES, view: "", fields: [] };
  return { ...blank, ...more, source, id: newId(), updated: Date.now() };
}

export function contentOf(source: Source, name = source.main) {
  return source.files.find((file) => file.name === name)?.content;
}

export const baseName = (path: string) => path.replace(/^.*[\\/]/, "");

/** The main file's name, without its folder and its ending. */
export function stemOf(source: Source): string {
  return baseName(source.main).replace(/\.[^.]*$/, "");
}

export function valueOf(pairs: Pair[] | undefined, name: string): string | undefined {
  return pairs?.find((pair) => pair[0] === name)?.[1];
}

/** The pairs with one replaced in its place, added at the end, or taken out. */
export function withPair(pairs: Pair[], name: string, value: string | undefined): Pair[] {
  if (value === undefined) return pairs.filter((pair) => pair[0] !== name);
  if (valueOf(pairs, name) === undefined) return [...pairs, [name, value]];
  return pairs.map((pair) => (pair[0] === name ? [name, value] : pair));
}

function isSameContent(a: File["content"], b: File["content"] | undefined): boolean {
  if (typeof a === "string" || typeof b !== "object") return a === b;
  return a.length === b.length && a.every((byte, at) => byte === b[at]);
}

export function isSameSource(a: Source, b: Source): boolean {
  return (
    a.main === b.main &&
    a.files.length === b.files.length &&
    a.files.every((file) => isSameContent(file.content, contentOf(b, file.name))) &&
    JSON.stringify(a.sheet) === JSON.stringify(b.sheet)
  );
}

export function isSameChoices(a: Choices, b: Choices): boolean {
  const parts = (c: Choices) => [c.table, c.set, c.buffs, c.pin, c.adjust, c.at, c.since];
  return JSON.stringify(parts(a)) === JSON.stringify(parts(b));
}

export function isSheet(name: string): boolean {
  return /\.(csv|tsv|txt|xls[xmb]?|f?ods)$/i.test(name);
}
