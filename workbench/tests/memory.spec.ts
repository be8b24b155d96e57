import { chromium } from "../playwright.config";
import { answer, chances, expect, show, test, textOf, write } from "./bench";

// A module may have 64 MiB here, so that it really runs out, and soon.
const args = ["--disable-gpu", "--js-flags=--wasm-max-mem-pages=1024"];
test.use({ launchOptions: { executablePath: chromium, args } });

const WALK = `state = { x = 0, y = 0 }
tables.walk.rows = [
  { outcome = "x", weight = "1 + mod(y, 7)", do = ["x = mod(x * 3 + y + 1, 3001)"] },
  { outcome = "y", weight = "1 + mod(x, 5)", do = ["y = mod(y * 5 + x + 1, 3011)"] },
]`;

test("a job that runs out of memory leaves the page alive", async ({ page }) => {
  await answer(page);
  await write(page, WALK);
  await expect(page.locator("main").getByRole("alert")).toContainText("lack of memory");
  expect(await textOf(page)).toBe(WALK);
  await show(page, "Roll");
  await answer(page);
  await show(page, "Odds");
  await write(page, 'tables.t.rows = [{ outcome = "a", chance = "25%" }]');
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
});
