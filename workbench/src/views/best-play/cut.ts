// A policy has up to millions of lines, so it stays in the worker, which hands out cuts through it.
import type { Pair } from "../../engine/protocol";

export interface Variable {
  name: string;
  /** Its value in the first state, or null where that side lacks it. */
  start: number | null;
  least: number;
  most: number;
}

export interface Cut {
  side?: string;
  /** The variables along the two axes, if not those that range widest. */
  across?: string;
  up?: string;
  /** The values of the others, where not those of the first state. An empty one is any value. */
  fixed: Pair[];
}

export interface Choice {
  /** By variable. */
  values: (number | null)[];
  action: string;
  score: number | null;
}

/** What is best in the states that share two variables' values. */
export interface Region {
  x: number;
  y: number;
  /** The commonest action, by its place in the list, and in how many of the states it is best. */
  action: number;
  agreeing: number;
  states: number;
  /** That of a lone state. */
  score: number | null;
}

export interface PolicyCut {
  sides: string[];
  side?: string;
  variables: Variable[];
  actions: string[];
  across?: string;
  up?: string;
  /** How many states are in the cut, and the first of them. */
  matches: number;
  choices: Choice[];
  /** Empty if there are too many to draw. */
  regions: Region[];
}

const MOST_CHOICES = 800;
const MOST_REGIONS = 40_000;

function cellsOf(line: string): string[] {
  if (!/["']/.test(line)) return line.split(",");
  const cells = [...`${line},`.matchAll(/("(?:[^"]|"")*"|[^,]*),/g)].map(([, cell = ""]) => cell);
  // An apostrophe is what keeps a spreadsheet from reading a name as a formula.
  return cells.map((cell) => cell.replace(/^"|"$/g, "").replaceAll('""', '"').replace(/^'/, ""));
}

export class Policy {
  readonly #names: string[];
  readonly #sides: string[] = [];
  readonly #actions: string[] = [];
  /** For each state: its side, its action, its score, and its variables. NaN is an empty cell. */
  readonly #numbers: Float64Array;
  readonly #width: number;

  constructor(csv: string, hasSides: boolean) {
    const lines = csv.trimEnd().split("\n");
    const skipped = hasSides ? 1 : 0;
    this.#names = cellsOf(lines.shift() ?? "").slice(skipped, -2);
    this.#width = 3 + this.#names.length;
    this.#numbers = new Float64Array(lines.length * this.#width);
    const numbered = (names: string[], name = "") => {
      const known = names.indexOf(name);
      return known < 0 ? names.push(name) - 1 : known;
    };
    lines.forEach((line, state) => {
      const cells = cellsOf(line);
      const [score = "", action] = [cells.pop(), cells.pop()];
      const side = hasSides ? numbered(this.#sides, cells.shift()) : 0;
      const numbers = [
        side,
        numbered(this.#actions, action),
        parseFloat(score),
        ...cells.map(parseFloat),
      ];
      this.#numbers.set(numbers, state * this.#width);
    });
  }

  #each(side: number, visit: (at: number) => void) {
    for (let at = 0; at < this.#numbers.length; at += this.#width) {
      if (this.#numbers[at] === side) visit(at);
    }
  }

  #read(at: number): number | null {
    const value = this.#numbers[at] ?? NaN;
    return Number.isNaN(value) ? null : value;
  }

  #variables(side: number): Variable[] {
    const all = this.#names.map((name): Variable => ({
      name,
      start: null,
      least: Infinity,
      most: -Infinity,
    }));
    this.#each(side, (at) =>
      all.forEach((variable, column) => {
        const value = this.#read(at + 3 + column);
        if (value === null) return;
        variable.start ??= value;
        variable.least = Math.min(variable.least, value);
        variable.most = Math.max(variable.most, value);
      }),
    );
    return all;
  }

  cut(wanted: Cut): PolicyCut {
    const side = Math.max(0, this.#sides.indexOf(wanted.side ?? ""));
    const variables = this.#variables(side);
    const moving = variables.filter(({ least, most }) => least < most);
    const widest = moving.toSorted((a, b) => b.most - b.least - (a.most - a.least));
    const across = moving.find(({ name }) => name === wanted.across) ?? widest[0];
    const rest = widest.filter((it) => it !== across);
    const up =
      wanted.up === "" ? undefined : (rest.find(({ name }) => name === wanted.up) ?? rest[0]);
    const tests = variables.flatMap((variable, column) => {
      const text = wanted.fixed.find(([name]) => name === variable.name)?.[1].trim();
      if (!moving.includes(variable) || variable === across || variable === up || text === "")
        return [];
      return [{ column, value: text === undefined ? variable.start : Number(text) }];
    });

    const [x, y] = [across, up].map((axis) => variables.findIndex((it) => it === axis));
    const along = (at: number, column = -1) =>
      column < 0 ? 0 : (this.#read(at + 3 + column) ?? 0);
    const counted = new Map<string, Region & { counts: number[] }>();
    const found: number[] = [];
    this.#each(side, (at) => {
      if (!tests.every(({ column, value }) => (this.#read(at + 3 + column) ?? value) === value))
        return;
      found.push(at);
      if (counted.size > MOST_REGIONS) return;
      const place = { x: along(at, x), y: along(at, y) };
      const key = `${place.x},${place.y}`;
      const region = counted.get(key) ?? {
        ...place,
        action: 0,
        agreeing: 0,
        states: 0,
        score: null,
        counts: [] as number[],
      };
      const action = this.#read(at + 1) ?? 0;
      const agreeing = (region.counts[action] = (region.counts[action] ?? 0) + 1);
      if (agreeing > region.agreeing) Object.assign(region, { action, agreeing });
      region.score = ++region.states === 1 ? this.#read(at + 2) : null;
      counted.set(key, region);
    });
    found.sort((a, b) => along(a, x) - along(b, x) || along(a, y) - along(b, y));

    return {
      sides: this.#sides,
      side: this.#sides[side],
      variables,
      actions: this.#actions,
      across: across?.name,
      up: up?.name,
      matches: found.length,
      choices: found.slice(0, MOST_CHOICES).map((at) => ({
        values: variables.map((_, column) => this.#read(at + 3 + column)),
        action: this.#actions[this.#read(at + 1) ?? 0] ?? "",
        score: this.#read(at + 2),
      })),
      regions: counted.size > MOST_REGIONS ? [] : [...counted.values()],
    };
  }
}
