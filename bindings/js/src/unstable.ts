// What the workbench draws from. It is shaped by those views, so it is no part of the package's API,
// and any release may change it.

import type { Count } from "./answers.js";
import { encoded } from "./engine.js";
import type { Place } from "./error.js";
import { bytesOf } from "./host.js";
import type { Contents, GameOptions, Mode, Numeric, ScenarioOptions, SheetOptions, TableOptions } from "./options.js";
import type { Quantity } from "./quantity.js";
import { ask } from "./questions.js";
import { report, type Report } from "./report.js";
import type { Rules } from "./rules.js";
import { encodedWithSave, type Table } from "./table.js";
import * as wasm from "./wasm/oddsmith.js";

/** The stats, buffs, variables and tables as they are written, with their places. */
export function outline(rules: Rules, given: ScenarioOptions = {}): Report<Outline> {
  return report({}, () => rules.inner.ask("outline", encoded(given)));
}

/** How the next roll is shared out among the table's own rows. */
export function wheel(table: Table, given: TableOptions = {}): Report<Wheel> {
  return report({}, () => table.inner.ask("wheel", encodedWithSave(given)));
}

/** The first cells of a CSV, TSV, XLSX or ODS file, even of one that does not load. */
export function cells(contents: Contents, given: { name: string } & Pick<SheetOptions, "sheet" | "encoding">): Report<Cells> {
  return report({}, () => wasm.cells(bytesOf(contents), encoded(given)));
}

/** A map of up to 2^20 cells from any corner, such as `queen@1e18,2e18`. */
export function mapWindow(corner: string, given: WindowOptions = {}): Report<MapWindow> {
  return ask("window", { ...given, corner });
}

export interface WindowOptions extends GameOptions {
  size?: Numeric;
  height?: Numeric;
  grundy?: boolean;
}

export interface MapWindow {
  corner: string;
  /** For each Y upwards, a letter for each X: `w`, `l`, `d`, or `-` off the board. */
  outcomes: string[];
  grundy: (Count | null)[][] | null;
}

/** A number or a formula as it is written. In TOML its place includes the quotes. */
export interface Cell {
  text: string;
  place: Place | null;
}

export interface OutlineRow {
  outcome: string | null;
  label: string | null;
  /** The table that it rolls next. */
  rolls: string | null;
  place: Place | null;
  cells: Partial<Record<"chance" | "weight" | "when" | "count" | "damage" | "value", Cell>>;
}

/** What a file holds, for an editor. */
export interface Outline {
  /** A list's items, such as `up[12]`, are stats too. `value` is with the buffs that are on. */
  stats: { name: string; written: Cell; value: Quantity; percent: boolean }[];
  buffs: { name: string; group: string | null }[];
  variables: { name: string; written: Cell; start: number }[];
  tables: {
    name: string;
    label: string | null;
    mode: Mode;
    outOf: Quantity | null;
    /** The outcomes that its `since` reads. */
    counters: string[];
    rows: OutlineRow[];
  }[];
  hasDuel: boolean;
  hasPlan: boolean;
  hasGame: boolean;
}

/** How the next roll of one table is shared out among its own rows, in order. */
export interface Wheel {
  table: string;
  mode: Mode;
  rows: {
    outcome: string | null;
    label: string | null;
    rolls: string | null;
    /** Its chance, its weight or its cards left, and null for `rest`. */
    asked: Quantity | null;
    /** Its chance after pushing off, and before pins and adjustments. */
    unadjusted: Quantity;
    chance: Quantity;
  }[];
  /** What the rows leave. It is null where each row has a draw of its own. */
  nothing: { unadjusted: Quantity; chance: Quantity } | null;
  /** The memory that the roll starts from, such as `since(five_star)` or a variable. */
  memory: { name: string; value: number }[];
  /** Whether a roll depends on earlier ones, so that the long run may differ from the next roll. */
  hasMemory: boolean;
}

/** The top left corner of each sheet of a file. */
export interface Cells {
  /** A text file has one, without a name. Blank rows are left out. */
  sheets: { name: string | null; rows: { row: number; texts: string[] }[] }[];
}
