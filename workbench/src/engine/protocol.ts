// What the page and its workers say to each other. All of it is plain data.
import type * as oddsmith from "oddsmith/core";

/** A file as it was opened. TOML is text, so that it can be edited. */
export interface File {
  name: string;
  content: string | Uint8Array;
}

/** How a sheet is read, in the words of an include. Numbers are text, as people type them. */
export interface SheetOptions {
  sheet?: string;
  layout?: string;
  headerRow?: string;
  firstRow?: string;
  mode?: string;
  outOf?: string;
  encoding?: string;
  column?: Pair[];
}

/** A file with its includes. It is never changed: an edit makes another, with a new stamp. */
export interface Source {
  stamp: string;
  main: string;
  files: File[];
  sheet: SheetOptions;
}

export type Pair = [name: string, value: string];

/** The table and its scenario. Pairs keep their order, and any name is safe in one. */
export interface Choices {
  table?: string;
  set: Pair[];
  buffs: string[];
  pin: Pair[];
  adjust: Pair[];
  at: Pair[];
  since: Pair[];
  /** `maxStates`, `maxWork` and `maxBytes`, where they were raised. */
  limits: Pair[];
}

/** What every question about a file starts from. */
export interface Subject {
  source: Source;
  choices: Choices;
}

/** An exact fraction, or true bounds, as it is once it has been copied from the worker. */
export type Quantity = Pick<oddsmith.Quantity, "value" | "exact" | "low" | "high" | "decimal">;

export type Place = Partial<oddsmith.Place>;
export type Progress = oddsmith.Progress;

/** The library's fault. If its kind is `internal`, the worker was lost, as for lack of memory. */
export interface Failure extends Partial<Omit<oddsmith.Fault, "others">> {
  kind: oddsmith.ErrorKind;
  reason: string;
  others?: Failure[];
  /** An include that is not among the files. */
  missing?: string;
}

/** A way to write a report down. */
export type Form = "csv" | "svg" | "png" | "html" | "policy";

export interface Request {
  job: string;
  input: unknown;
  /** The same for equal inputs. */
  key: string;
  form?: Form;
}

export type ToWorker = { wasm: WebAssembly.Module } | Request;

export type Outcome<T = unknown> = { data: T; notes: string[] } | { failure: Failure };

export type FromWorker = { progress: Progress } | Outcome;
