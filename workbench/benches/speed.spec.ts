// Times the built page in Chromium, from a disk, and prints Markdown tables.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { answer, figures, openExample, PAGE, ROOT, show } from "../tests/bench";

const OPENINGS = 5;
const MOVES = 6;
const MOST_SLIDERS = 2;

declare global {
  /** The time of the first frame in which the view's first answer, or all of them, became current. */
  function drawn(which: "first" | "all"): Promise<number>;
  var firstAnswer: Promise<number>;
}

/** Runs in the page, before its own scripts. */
function watch() {
  globalThis.drawn = (which) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        const all = [...document.querySelectorAll<HTMLElement>("main .answer")];
        const awaited = which === "first" ? all.slice(0, 1) : all;
        if (all.length === 0 || awaited.some(({ dataset }) => dataset.state === "working")) return;
        observer.disconnect();
        // A task that is posted from a frame's callback runs once that frame is painted.
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, {
        subtree: true,
        childList: true,
        attributeFilter: ["data-state"],
      });
    });
  globalThis.firstAnswer = drawn("first");
}

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;
const ms = (time: number) => `${Math.round(time).toLocaleString("en")} ms`;

const cells = (times: number[]) => `${ms(median(times))} | ${ms(Math.max(...times))}`;

test("the first answer", async ({ browser }) => {
  const times: number[] = [];
  for (let opening = 0; opening < OPENINGS; opening++) {
    // Each opening has a profile of its own, with nothing cached. Making it keeps the browser busy
    // for a while, which is no part of opening the page.
    const page = await browser.newPage();
    await page.addInitScript(watch);
    await page.waitForTimeout(2000);
    await page.goto(PAGE);
    times.push(await page.evaluate(() => firstAnswer));
    await page.close();
  }
  const size = (statSync(new URL(PAGE)).size / 1e6).toFixed(2);
  console.log("\n### From opening the page to its first answer\n");
  console.log("| Chromium | Page | Median | Slowest |\n|---|---|---|---|");
  console.log(`| ${parseInt(browser.version())} | ${size} MB | ${cells(times)} |`);
});

test("a slider's new odds", async ({ page }) => {
  await page.addInitScript(watch);
  await page.goto(PAGE);
  const checksum = createHash("sha256");
  console.log("\n### From a slider's move to its new odds\n");
  console.log("| Example | Moves | Median | Slowest | With the long run, median |");
  console.log("|---|---|---|---|---|");
  for (const file of readdirSync(join(ROOT, "examples")).sort()) {
    const text = readFileSync(join(ROOT, "examples", file), "utf8");
    if (!/^\[tables\./m.test(text) || /^\[duel\b/m.test(text)) continue;
    const name = file.replace(".toml", "");
    await openExample(page, name);
    await show(page, "Odds");
    await answer(page);
    await expect(page.locator(".findings")).not.toContainText("Checking");
    const [times, wholes]: [number[], number[]] = [[], []];
    const sliders = await page.locator(".scenario input[type=range]").all();
    for (const slider of sliders.slice(0, MOST_SLIDERS)) {
      for (let move = 0; move < MOVES; move++) {
        const [time, whole] = await slider.evaluate(
          async (input: HTMLInputElement, step) => {
            // Out and back, so that the next slider starts from the file's own values.
            input.stepUp(step);
            const [first, all, started] = [drawn("first"), drawn("all"), performance.now()];
            input.dispatchEvent(new Event("input", { bubbles: true }));
            return [(await first) - started, (await all) - started] as const;
          },
          move < MOVES / 2 ? 1 : -1,
        );
        // A refusal is no odds.
        if ((await page.locator("main .problem").count()) > 0) continue;
        times.push(time);
        wholes.push(whole);
        checksum.update(String(await figures(page.locator("main"))));
      }
    }
    if (times.length === 0) continue;
    const longRun = (await page.locator("main .answer").count()) > 1 ? ms(median(wholes)) : "";
    console.log(`| \`${name}\` | ${times.length} | ${cells(times)} | ${longRun} |`);
  }
  console.log(`\nChecksum of the results: \`${checksum.digest("hex").slice(0, 8)}\``);
});
