// The worker's jobs for games.
import * as oddsmith from "oddsmith/core";
import { mapWindow } from "oddsmith/unstable";
import type { Pair, Source } from "../../engine/protocol";
import { withForms, type Tools } from "../../engine/tools";
import { lastOf, rangeText, type Range } from "./ranges";

export type { Move, Turn } from "oddsmith/core";
export type Part = oddsmith.Turn["parts"][number];

export interface GameSetup {
  /** The open files, if the position names one. */
  source?: Source;
  set: Pair[];
  limits: Pair[];
  misere: boolean;
  stuckLoses: boolean;
  /** As it is typed, such as `8x12`. */
  board: string;
}

/** The part of a game's map that is in sight. */
export interface Viewport extends GameSetup {
  game: string;
  isFile: boolean;
  names: string[];
  ranges: Range[];
  grundy: boolean;
}

/** By Y and then by X: each outcome's first letter, and any Grundy values or scores. */
export interface Mapped {
  outcomes: string[];
  values: (string | null)[][] | null;
}

function rulesOf(setup: GameSetup, tools: Tools): oddsmith.GameOptions {
  const { source, set, limits, misere, stuckLoses, board } = setup;
  const [width = "", ...rest] = board.split(/[x×*]/i);
  return {
    ...tools.limits({ limits }),
    files: source ? tools.files(source) : {},
    set,
    misere,
    stuck: stuckLoses ? "loss" : "draw",
    board: board ? [width, rest.length > 0 ? rest.join("x") : width] : undefined,
  };
}

/** A built-in game's whole map starts at the goal. */
function mapOptions(viewport: Viewport, tools: Tools): oddsmith.MapOptions {
  const { isFile, names, ranges, grundy } = viewport;
  const over = ranges.map((range, axis): Pair => [names[axis] ?? "", rangeText(range)]);
  const [width = 0n, height] = ranges.map((range) => lastOf(range) + 1n);
  const size = height === undefined ? width : ([width, height] as const);
  return { ...rulesOf(viewport, tools), grundy, ...(isFile ? { over } : { size }) };
}

function ofBuiltIn(viewport: Viewport, tools: Tools): Mapped {
  const { game, ranges, grundy } = viewport;
  const [size, height] = ranges.map(({ length }) => length);
  const corner = `${game}@${ranges.map(({ from }) => from).join(",")}`;
  const options = { ...rulesOf(viewport, tools), size, height, grundy };
  const found = tools.own(mapWindow(corner, options));
  const values = found.grundy?.map((row) => row.map((value) => value?.toString() ?? null));
  return { outcomes: found.outcomes, values: values ?? null };
}

/** The cells of a game from a file come in order of X and then of Y. */
function ofFile({ cells }: oddsmith.GameMap, [, up]: Range[]): Mapped {
  const height = up?.length ?? 1;
  const rows = Array.from({ length: height }, () => [] as typeof cells);
  cells.forEach((cell, at) => rows[at % height]?.push(cell));
  const values = rows.map((row) => row.map((it) => (it.grundy ?? it.score)?.toString() ?? null));
  return {
    outcomes: rows.map((row) => row.map(({ outcome }) => outcome[0]).join("")),
    values: values[0]?.[0] ? values : null,
  };
}

export const gameJobs = {
  turn(input: GameSetup & { position: string; made?: string; options?: number }, tools: Tools) {
    const { position, made, options } = input;
    return oddsmith.turn(position, { ...rulesOf(input, tools), made, options });
  },

  map(viewport: Viewport, tools: Tools): Mapped {
    const whole = () => tools.own(oddsmith.map(viewport.game, mapOptions(viewport, tools)));
    const cells = viewport.isFile ? ofFile(whole(), viewport.ranges) : ofBuiltIn(viewport, tools);
    return withForms(cells, {
      csv: () => whole().csv(),
      svg: () => whole().svg(),
      png: () => whole().png(),
    });
  },

  guess(viewport: Viewport, tools: Tools) {
    return oddsmith.map(viewport.game, { ...mapOptions(viewport, tools), guess: true });
  },
};
