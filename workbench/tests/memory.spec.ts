import { chromium } from "../playwright.config";
import { answer, chances, expect, shell, test, textOf, write } from "./bench";

// A module may have 16 MiB here, so that it really runs out, and soon.
const args = ["--disable-gpu", "--js-flags=--wasm-max-mem-pages=256"];
test.use({ launchOptions: { executablePath: chromium, args } });

test("a job that runs out of memory leaves the page alive", async ({ page }) => {
  const pig = shell("oddsmith example pig").replace("goal = 100", "goal = 200");
  await answer(page);
  await write(page, pig);
  await expect(page.locator("main").getByRole("alert")).toContainText("memory");
  expect(await textOf(page)).toBe(pig);
  await page.getByLabel("goal, typed").fill("2");
  await expect(await answer(page)).toContainText("85.714%");
  await write(page, 'stats.goal = 1\ntables.t.rows = [{ outcome = "a", chance = "goal / 8" }]');
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
});
