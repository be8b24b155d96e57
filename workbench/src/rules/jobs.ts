// The worker's jobs that read a file.
import { cells, outline } from "oddsmith/unstable";
import type { Source, Subject } from "../engine/protocol";
import type { Tools } from "../engine/tools";

export const readingJobs = {
  read({ source }: { source: Source; work: string }, tools: Tools) {
    const rules = tools.rules(source);
    return { ...tools.own(outline(rules)), outcomes: rules.outcomes, readings: rules.notes };
  },

  /** The stats as the scenario leaves them. */
  stats({ source, choices: { set, buffs } }: Subject, tools: Tools) {
    return outline(tools.rules(source), { set, buffs });
  },

  check({ source }: { source: Source }, tools: Tools) {
    return tools.rules(source).check(tools.limits());
  },

  export({ source }: { source: Source }, tools: Tools) {
    return tools.rules(source).export();
  },

  cells({ source }: { source: Source }, tools: Tools) {
    const content = tools.files(source)(source.main) ?? "";
    return cells(content, { name: source.main, encoding: source.sheet.encoding });
  },
};
