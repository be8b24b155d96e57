// What questions take. Each option is the command's flag of the same name.

import type { Player } from "./player.js";
import type { Quantity } from "./quantity.js";

/** A number, or text such as `"35%"`, `"1/128"` or `"1e6"`. A float means the decimal that it prints as. */
export type Numeric = number | bigint | string | Quantity;

/** Names with values: an object or a `Map`, or in order as pairs or as `"NAME=VALUE"`. */
export type Pairs<T = Numeric> = Readonly<Record<string, T>> | Iterable<readonly [string, T] | string> | string;

/** A file's text or bytes. */
export type Contents = string | Uint8Array | ArrayBuffer;

/** Files by name, with `/` between folders. A function gives `undefined` for one that is missing. */
export type Files =
  | Readonly<Record<string, Contents>>
  | ReadonlyMap<string, Contents>
  | ((name: string) => Contents | undefined);

/** How far long work has come. */
export interface Progress {
  stage: string;
  done: number;
  total: number | null;
}

export interface Limits {
  maxStates?: Numeric;
  maxWork?: Numeric;
  maxBytes?: Numeric;
  maxCells?: Numeric;
  /** Called from time to time. Returning `false` cancels the work, and so does throwing. */
  onProgress?: (progress: Progress) => unknown;
}

export interface PlotOptions {
  title?: string;
  /** What a roll is called, such as `"pulls"`. */
  unit?: string;
}

export interface SheetOptions {
  sheet?: string;
  /** Which column holds a key, as in `{ outcome: "ItemID" }`. */
  column?: Pairs<string>;
  headerRow?: Numeric;
  firstRow?: Numeric;
  mode?: Mode;
  outOf?: Numeric;
  encoding?: string;
  layout?: "long" | "wide" | "packed" | "matrix" | "matrix-by-column";
}

export type Mode = "push-off" | "weights" | "chain" | "independent" | "bag";

export interface LoadOptions extends SheetOptions {
  /** Where the file and its includes come from. In Node, `load` reads the disk without it. */
  files?: Files;
  /** Only this table will be used, so a fault in another table of a sheet does no harm. */
  table?: string;
}

export interface LoadsOptions extends LoadOptions {
  /** What messages call the file. Its ending tells the format. The default is `rules.toml`. */
  name?: string;
}

export interface ScenarioOptions {
  /** New bases for stats. In a duel `foe.crit` is one side's. */
  set?: Pairs;
  buffs?: Iterable<string>;
  pin?: Pairs;
  adjust?: Pairs;
}

/** The memory that a question starts from. */
export interface MemoryOptions {
  at?: Pairs;
  since?: Pairs;
  /** A player, who is only read, or a save. */
  player?: Player | string;
}

export type TableOptions = ScenarioOptions & MemoryOptions;
/** On a table's question, a scenario and a memory are added to the table's own. */
export type AnalysisOptions = TableOptions & Limits & PlotOptions;

export interface OddsOptions extends AnalysisOptions {
  why?: string;
  paths?: Numeric;
  next?: boolean;
}

export interface CurveOptions extends AnalysisOptions {
  within?: Numeric;
  percentiles?: Iterable<Numeric>;
}

export interface WaitOptions extends CurveOptions {
  until: string;
}

export interface KillOptions extends CurveOptions {
  hp: Numeric;
}

export interface TailOptions extends Limits, PlotOptions {
  atLeast?: Numeric;
  percentiles?: Iterable<Numeric>;
}

export interface DistOptions extends TailOptions, TableOptions {
  of: string;
  rolls?: Numeric;
  until?: string;
  /** Under the best policy of the file's plan. */
  plan?: boolean;
}

export interface DiceOptions extends TailOptions {
  set?: Pairs;
}

/** A stat's range, and the goal or the hit points that a figure such as `mean` is about. */
export interface RangeOptions extends AnalysisOptions {
  stat: string;
  from: Numeric;
  to: Numeric;
  until?: string;
  hp?: Numeric;
  next?: boolean;
}

export interface SweepOptions extends RangeOptions {
  steps?: Numeric;
  /** A figure, such as `"chance(crit)"`, `"p90"` or `"score"`. */
  of?: string | Iterable<string>;
}

export interface TuneOptions extends RangeOptions {
  step: Numeric;
  /** `"FIGURE = X"` */
  for: string;
}

export interface RollsOptions extends TableOptions, Limits {
  times?: Numeric;
  seed?: Numeric;
  stream?: Numeric;
  tally?: boolean;
}

export interface AuditOptions extends AnalysisOptions, Omit<SheetOptions, "mode" | "outOf" | "layout"> {
  /** The log's name, whose ending tells its format. The default is `log.csv`. */
  name?: string;
  alpha?: Numeric;
  rolls?: Numeric;
}

export interface CheckOptions extends TableOptions, Limits {
  table?: string;
  allow?: Iterable<string>;
}

export interface DiffOptions extends TableOptions, Limits, PlotOptions {
  table?: string;
}

/** For a duel or a plan. */
export interface BestPlayOptions extends ScenarioOptions, Limits, PlotOptions {
  at?: Pairs;
  worth?: boolean;
  exact?: boolean;
  /** The starting value that the plot varies. */
  along?: string;
  /** Solves for the plot at once, which adds its `curve` to the answer. `svg()` works without it. */
  plot?: boolean;
}

export interface GameOptions extends Limits {
  /** `n` or `[width, height]` */
  board?: Numeric | readonly [Numeric, Numeric];
  stuck?: "draw" | "loss";
  misere?: boolean;
  set?: Pairs;
  /** Where `fib.toml@89` finds its file. In Node, that is the disk without it. */
  files?: Files;
}

export interface SolveOptions extends GameOptions {
  moves?: Numeric;
  grundy?: boolean;
}

export interface MapOptions extends GameOptions, PlotOptions {
  /** `n` or `[width, height]` */
  size?: Numeric | readonly [Numeric, Numeric];
  /** Ranges of a file's variables or stats, as in `{ n: "2..400" }` or `{ n: [2, 400] }`. */
  over?: Pairs<string | readonly [Numeric, Numeric]>;
  grundy?: boolean;
  only?: "win" | "lose" | "draw";
  tally?: boolean;
  guess?: boolean;
}

export interface TurnOptions extends GameOptions {
  /** A move to make first, by its name. */
  made?: string;
  /** The most moves to list. */
  options?: Numeric;
}

export interface PeriodOptions extends Limits {
  limit?: Numeric;
}
