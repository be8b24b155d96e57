// The worker's jobs for the views of tables.
import { dice, OddsmithError, Player } from "oddsmith/core";
import type * as oddsmith from "oddsmith/core";
import { wheel as wheelOf } from "oddsmith/unstable";
import type { Source, Subject } from "../../engine/protocol";
import { scenarioOf, withForms, type Tools } from "../../engine/tools";
import { isScore } from "./score";

/** A question about a file. Its options are also the command's flags. */
export interface Asking<Options> extends Subject {
  options: Options;
}

/** Asks about the long run, or about the coming roll if the library says that there is none. */
function orNext<T extends object>(next: boolean, tools: Tools, ask: (next: boolean) => T) {
  try {
    return Object.assign(ask(next), { isNext: next });
  } catch (error) {
    const names = error instanceof OddsmithError ? error.options.map(({ name }) => name) : [];
    if (next || !names.includes("next")) throw error;
    tools.notes.push((error as OddsmithError).reason);
    return Object.assign(ask(true), { isNext: true });
  }
}

function withLimits<T>({ options, choices }: Asking<T>, tools: Tools) {
  return { ...options, ...tools.limits(choices) };
}

export function odds(input: Asking<oddsmith.OddsOptions>, tools: Tools) {
  const table = tools.table(input);
  const ask = (next: boolean) => table.odds({ ...withLimits(input, tools), next });
  const found = orNext(!!input.options.next, tools, ask);
  // At a ladder's top the long run is all nothing, which is true and of no use.
  const isOver = found.nothing.exact === "1" && found.outcomes.some(({ next }) => next.value > 0);
  if (!isOver) return found;
  found.free();
  return orNext(true, tools, ask);
}

/** The chosen table or, if all that it does is to roll another, that one. */
function wheelTable(input: Subject, tools: Tools): oddsmith.Table {
  const table = tools.table(input);
  const [only, second] = tools.own(wheelOf(table)).rows;
  const { pin, adjust } = input.choices;
  const onlyRolls = only?.rolls && only.outcome === null && only.chance.exact === "1" && !second;
  if (!onlyRolls || pin.length + adjust.length > 0) return table;
  return wheelTable({ ...input, choices: { ...input.choices, table: only.rolls ?? "" } }, tools);
}

/** A duel's or a plan's figures need no table, and may set what only they have. */
function scoped(input: Subject, isTableless: boolean, tools: Tools) {
  const scenario = isTableless ? scenarioOf(input.choices) : {};
  return { scenario, asked: isTableless ? tools.rules(input.source) : tools.table(input) };
}

/** How many rolls are followed one by one, and how many rows of wheels that may cost. */
const FOLLOWED = 200;
const FOLLOWED_ROWS = 40_000;

/** A seed's rolls from the start, with the wheel as it stood before each of the last ones. */
function roll(input: Asking<{ seed: string; times: number }>, tools: Tools) {
  const { seed, times } = input.options;
  const { at, since } = input.choices;
  const fresh = { ...input, choices: { ...input.choices, at: [], since: [] } };
  const [table, wheeled] = [tools.table(fresh), wheelTable(fresh, tools)];
  const player = tools.own(new Player({ seed }));
  for (const [outcome, rolls] of since) player.setSince(table, outcome, rolls);
  for (const [name, value] of at) player.setVariable(table, name, value);

  const wheel = () => tools.own(wheelOf(wheeled, { player }));
  const followed = Math.min(times, FOLLOWED, Math.ceil(FOLLOWED_ROWS / wheel().rows.length));
  const counts = table.tally(player, times - followed, tools.limits());
  const last = Array.from({ length: followed }, (_, index) => {
    const { rows, memory } = wheel();
    const rolled = table.roll(player);
    for (const { outcome, count } of rolled.hits) {
      counts.set(outcome, (counts.get(outcome) ?? 0n) + BigInt(count));
    }
    const chances = rows.map(({ chance }) => chance.value);
    return { ...rolled, number: times - followed + index + 1, chances, memory };
  });
  const csv = () => tools.own(tools.table(input).rolls({ seed, times })).csv();
  return withForms({ last, counts: [...counts], wheel: wheel() }, { csv });
}

export const tableJobs = {
  /** The coming roll, which is quick. Without memory, every roll is like it. */
  odds(input: Subject, tools: Tools) {
    const table = tools.table(input);
    const { hasMemory } = tools.own(wheelOf(table));
    const found = table.odds({ ...tools.limits(input.choices), next: hasMemory });
    return Object.assign(found, { hasMemory, wheel: tools.own(wheelOf(wheelTable(input, tools))) });
  },

  "long-run": (input: Subject, tools: Tools) =>
    tools.table(input).odds(tools.limits(input.choices)),

  paths: (input: Asking<{ why: string; paths?: string }>, tools: Tools) => odds(input, tools),

  wait: (input: Asking<{ until: string; within?: string }>, tools: Tools) =>
    tools.table(input).wait(withLimits(input, tools)),

  kill: (input: Asking<{ hp: string; within?: string }>, tools: Tools) =>
    tools.table(input).kill(withLimits(input, tools)),

  dist(input: Asking<oddsmith.DistOptions>, tools: Tools) {
    const { asked, scenario } = scoped(input, !!input.options.plan, tools);
    return asked.dist({ ...scenario, ...withLimits(input, tools) });
  },

  dice: ({ formulas, ...options }: { formulas: string[]; atLeast?: string }, tools: Tools) =>
    dice(formulas, { ...options, ...tools.limits() }),

  sweep(input: Asking<oddsmith.SweepOptions & { of?: undefined }>, tools: Tools) {
    const table = tools.table(input);
    const ask = (next: boolean) => table.sweep({ ...withLimits(input, tools), next });
    return orNext(!!input.options.next, tools, ask);
  },

  figure(input: Asking<oddsmith.SweepOptions & { of: string }>, tools: Tools) {
    const { asked, scenario } = scoped(input, isScore(input.options.of), tools);
    return asked.sweep({ ...scenario, ...withLimits(input, tools) });
  },

  tune(input: Asking<oddsmith.TuneOptions>, tools: Tools) {
    const { asked, scenario } = scoped(input, isScore(input.options.for), tools);
    return asked.tune({ ...scenario, ...withLimits(input, tools) });
  },

  roll,

  /** Each version in its own scenario. */
  compare({ pinned, now }: { pinned: Subject; now: Subject }, tools: Tools) {
    const of = (subject: Subject) => tools.own(odds({ ...subject, options: {} }, tools));
    return { pinned: of(pinned), now: of(now) };
  },

  diff({ old, source, choices }: Subject & { old: Source }, tools: Tools) {
    const { table, since } = choices;
    const options = { ...scenarioOf(choices), table, since, ...tools.limits(choices) };
    return tools.rules(old).diff(tools.rules(source), options);
  },

  audit(input: Asking<{ alpha?: string; rolls?: string }> & { log: Source }, tools: Tools) {
    const { main, sheet } = input.log;
    const log = tools.files(input.log)(main) ?? "";
    return tools.table(input).audit(log, { name: main, ...sheet, ...withLimits(input, tools) });
  },
};
