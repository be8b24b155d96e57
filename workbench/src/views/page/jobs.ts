// The worker's job for the page for players.
import { withForms, type Tools } from "../../engine/tools";
import { odds, type Asking } from "../tables/jobs";

export const pageJobs = {
  page(input: Asking<{ next: boolean }> & { lang: "en" | "zh" }, tools: Tools) {
    const found = tools.own(odds(input, tools));
    const page = found.html({ lang: input.lang });
    tools.notes.push(...found.remarks);
    return withForms({ page, isNext: found.isNext }, { html: () => page });
  },
};
