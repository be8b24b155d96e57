import type { Odds } from "oddsmith/core";
import { answer, commandsAnswer, expect, figures, test } from "./bench";

test("it opens on the odds that the command gives", async ({ page }) => {
  const odds = await commandsAnswer<Odds>(page);
  const table = (await answer(page)).getByRole("table", { name: "Odds" });
  expect(await figures(table)).toEqual(odds.outcomes.map(({ chance }) => chance.value));
});
