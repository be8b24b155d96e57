// What questions give: the keys of the command's JSON, in camel case.

import type { Quantity } from "./quantity.js";

/** A whole number, which is a `bigint` only above 2^53. */
export type Count = number | bigint;

export interface Named {
  outcome: string;
  label?: string | null;
}

export interface Chances extends Named {
  chance: Quantity;
  next: Quantity;
  expected: Quantity;
}

export interface WaitSummary {
  mean: Quantity | null;
  p50: Count | null;
  p90: Count | null;
  p99: Count | null;
  max: Count | null;
}

export interface OutcomeOdds extends Chances {
  wait: WaitSummary | null;
}

export interface Path {
  chance: Quantity;
  expected: Quantity;
  steps: {
    table: string;
    row: number;
    outcome: string | null;
    chance: Quantity;
    count: Quantity;
    label?: string | null;
    tableLabel?: string | null;
  }[];
}

export interface Odds {
  table: string;
  label?: string | null;
  outcomes: OutcomeOdds[];
  nothing: Quantity;
  damage: Quantity;
  value: Quantity;
  pushedOff: { table: string; row: string; asked: Quantity | null; left: Quantity }[];
  why?: string;
  pathsTotal?: Count;
  paths?: Path[];
}

export interface Percentile {
  percent: number;
  at: Quantity | null;
}

export interface Wait extends WaitSummary {
  table: string;
  label?: string | null;
  ever: Quantity;
  within: Quantity | null;
  rollsComplete: boolean;
  rolls: { rolls: Count; chance: Quantity; by: Quantity }[];
  percentiles: Percentile[];
}

export interface Distribution {
  mean: Quantity | null;
  sd: Quantity | null;
  min: Quantity | null;
  max: Quantity | null;
  percentiles: Percentile[];
  atLeast: Quantity | null;
  totals: { total: Quantity; chance: Quantity; by: Quantity }[];
  totalsComplete: boolean;
  ever: Quantity;
  rangeWidth: Quantity | null;
}

/** Several formulas side by side. */
export interface Distributions {
  distributions: Distribution[];
}

export interface Sweep {
  table: string;
  label?: string | null;
  stat: string;
  caps: (Named & { at: Quantity; kind: string; zeroThere: boolean | null })[];
  capsComplete: boolean;
  doubt: string | null;
  points: { at: Quantity; outcomes: Chances[]; nothing: Quantity; damage: Quantity; value: Quantity }[];
}

/** A sweep of the figures that `of` names. */
export interface FigureSweep {
  table: string | null;
  stat: string;
  of: string[];
  /** `figure` is the first of `figures`. One that does not exist there is null. */
  points: { at: Quantity; figure: Quantity | null; figures: (Quantity | null)[] }[];
}

export interface Tuning {
  stat: string;
  at: Quantity | null;
  figure: Quantity | null;
  around: { at: Quantity; figure: Quantity }[];
}

export interface Rolls {
  table: string;
  label?: string | null;
  seed: bigint;
  stream: number;
  firstDraw: bigint;
  rolls: {
    roll: Count;
    outcomes: (Named & { count: Count; damage: Quantity })[];
    damage: Quantity;
    value: Quantity;
    state?: Record<string, number>;
  }[];
}

export interface Tally extends Omit<Rolls, "rolls"> {
  rolls: Count;
  counts: Record<string, Count>;
  /** The variables after the rolls. */
  state?: Record<string, number>;
  /** By outcome. */
  labels?: Record<string, string>;
}

export interface Finding {
  name: string;
  table: string | null;
  outcome: string | null;
  buff: string | null;
  message: string;
  hint: string;
  /** How to accept it. */
  accept: string;
  place: string | null;
  file: string | null;
  line: number | null;
  column: number | null;
}

export interface Check {
  findings: Finding[];
  allowed: number;
  notes: string[];
}

export interface Diff {
  changes: {
    table: string;
    buff: string | null;
    outcome: string | null;
    measure: string;
    old: Quantity | null;
    new: Quantity | null;
    label?: string | null;
    tableLabel?: string | null;
  }[];
  resets: { table: string; outcome: string; cards: number | null; message: string }[];
  notes: string[];
}

export interface Audited {
  observed: Count;
  expected: number;
  off: boolean;
}

export interface Audit {
  table: string;
  label?: string | null;
  verdict: string;
  rolls: Count;
  chiSquare: number;
  degreesOfFreedom: number;
  pValue: number;
  alpha: number;
  impossible: Count;
  outcomes: (Named & Audited)[];
  nothing: Audited | null;
  reasons: string[];
}

export interface ActionScore {
  action: string;
  /** In a plan, it is null if play may then never end. */
  score: Quantity | null;
  best: boolean;
}

export interface BestPlay {
  score: Quantity;
  states: Count;
  actions: ActionScore[];
  worth?: { side?: string; action: string; without: Quantity | null; worth: Quantity | null }[] | null;
  /** With `plot` or `along`. */
  curve?: { variable: string; points: { at: number; score: Quantity | null; actions: ActionScore[] }[] } | null;
}

export interface Plan extends BestPlay {
  goal: "minimize" | "maximize";
  total: string;
  until: string;
  /** The policy summed up. `when` is null for all other states. */
  rules: { action: string; when: string | null; states: Count }[];
  rulesExact: boolean;
}

export interface Duel extends BestPlay {
  sides: [string, string];
  win: Quantity;
  draw: Quantity;
  lose: Quantity;
}

export type Outcome = "win" | "lose" | "draw";

export interface Solution {
  position: string;
  outcome: Outcome;
  grundy: Count | null;
  moves: string[];
  moreMoves: boolean;
  reason: string;
  names: string[];
  score: string | null;
}

export interface Standing {
  position: string;
  outcome: Outcome;
  grundy: Count | null;
  score: string | null;
}

/** A legal move, and where it leaves the opponent. */
export interface Move extends Standing {
  name: string;
  /** Which part of a sum it is made in, from 0. */
  part: number;
  /** What then stands in that part's place. */
  to: Count[][];
  gain: string;
}

/** A position, for a front end that plays it. */
export interface Turn extends Standing {
  reason: string;
  made: { name: string; gain: string } | null;
  parts: {
    game: string;
    kind: "piece" | "heaps" | "file";
    at: Count[];
    variables: { name: string; isList: boolean; values: number[] }[];
    stats: { name: string; value: string }[];
  }[];
  options: Move[];
  moreOptions: boolean;
  /** The solver's move, or null when the game is over. */
  reply: Move | null;
}

export interface GameMap {
  game: string;
  /** Each has the map's columns, such as `x` and `y`. */
  cells: ({ outcome: Outcome; grundy?: Count; score?: string } & Record<string, Count | string | undefined>)[];
}

export interface MapTally extends Record<Outcome, Count> {
  /** How many positions have each Grundy value. */
  grundy?: Record<string, number>;
}

export interface Guess {
  rule: string;
  proved: boolean;
  checked: Count;
  reason: string | null;
}

export interface Guesses {
  guesses: Guess[];
  draws: Guess[];
  ranges: { column: string; from: Count; to: Count }[];
}

export interface Period {
  game: string;
  proved: boolean;
  preperiod?: Count;
  period?: Count;
  searched: Count;
  reason: string;
}

export interface Examples {
  examples: { name: string; about: string }[];
}
