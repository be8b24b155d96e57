// The worker's jobs for duels and plans.
import type * as oddsmith from "oddsmith/core";
import type { Subject } from "../../engine/protocol";
import { scenarioOf, type Tools } from "../../engine/tools";
import { Policy, type Cut } from "./cut";

export interface DuelOrPlan extends Subject {
  kind: "duel" | "plan";
}

/** What either answer has, and what only one does. */
type Solved = oddsmith.Report<
  oddsmith.BestPlay & Partial<oddsmith.Duel & oddsmith.Plan> & oddsmith.WithPolicy
>;

type Asked = DuelOrPlan & { worth: boolean; exact: boolean };

function solve(
  { kind, source, choices }: DuelOrPlan,
  tools: Tools,
  more: oddsmith.BestPlayOptions = {},
): Solved {
  return tools.rules(source)[kind]({ ...scenarioOf(choices), ...tools.limits(choices), ...more });
}

const keyOf = ({ kind, source, choices }: DuelOrPlan) =>
  JSON.stringify([kind, source.stamp, choices]);

/** The last answer, whose policy needs no second solving, and the last policy that was read. */
let solved: { key: string; report: oddsmith.WithPolicy } | undefined;
let read: { key: string; policy: Policy } | undefined;

function answer(asked: Asked, tools: Tools) {
  solved = undefined;
  const report = solve(asked, tools, { worth: asked.worth, exact: asked.exact });
  solved = { key: keyOf(asked), report };
  return report;
}

export const bestPlayJobs = {
  duel: answer,
  plan: answer,

  /** Each version in its own scenario. */
  scores(
    { kind, pinned, now }: { kind: DuelOrPlan["kind"]; pinned: Subject; now: Subject },
    tools: Tools,
  ) {
    const scoreOf = (subject: Subject) => tools.own(solve({ kind, ...subject }, tools)).score;
    return { old: scoreOf(pinned), now: scoreOf(now) };
  },

  curve(input: DuelOrPlan & { along: string }, tools: Tools) {
    return solve(input, tools, { along: input.along });
  },

  policy(input: DuelOrPlan & { cut: Cut }, tools: Tools) {
    const key = keyOf(input);
    if (read?.key !== key) {
      read = undefined;
      const report = solved?.key === key ? solved.report : tools.own(solve(input, tools));
      read = { key, policy: new Policy(report.policy(), input.kind === "duel") };
    }
    return read.policy.cut(input.cut);
  },
};
