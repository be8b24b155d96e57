// The worker's job for the page for players.
import type { Subject } from "../../engine/protocol";
import type { Tools } from "../../engine/tools";

export const pageJobs = {
  page(input: Subject & { lang: "en" | "zh"; next: boolean }, tools: Tools) {
    const { lang, next, choices } = input;
    const odds = tools.own(tools.table(input).odds({ next, ...tools.limits(choices) }));
    const page = odds.html({ lang });
    tools.notes.push(...odds.remarks);
    return Object.defineProperty({ page }, "html", { value: () => page });
  },
};
