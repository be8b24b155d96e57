// The worker's jobs for the views of tables.
import { OddsmithError } from "oddsmith/core";
import type { Subject } from "../../engine/protocol";
import type { Tools } from "../../engine/tools";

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

export const tableJobs = {
  odds(input: Subject & { next: boolean }, tools: Tools) {
    const table = tools.table(input);
    const limits = tools.limits(input.choices);
    const odds = orNext(input.next, tools, (next) => table.odds({ next, ...limits }));
    return Object.assign(odds, { wheel: tools.own(table.wheel()) });
  },
};
