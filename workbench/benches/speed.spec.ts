// Times the built page in Chromium, from a disk, and prints Markdown tables.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { answer, figures, openExample, PAGE, ROOT, show } from "../tests/bench";

const OPENINGS = 7;
const MOVES = 12;

declare global {
  /** The time of the first frame in which the view's answer has become current. */
  function nextAnswer(): Promise<number>;
  var firstAnswer: Promise<number>;
}

/** Runs in the page, before its own scripts. */
function watch() {
  globalThis.nextAnswer = () =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector("main .answer[data-state=done] data")) return;
        observer.disconnect();
        // A task that is posted from a frame's callback runs once that frame is painted.
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, { subtree: true, attributeFilter: ["data-state"] });
    });
  globalThis.firstAnswer = nextAnswer();
}

function cells(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  return [sorted[sorted.length >> 1], sorted.at(-1)]
    .map((time) => `${time?.toFixed(0)} ms`)
    .join(" | ");
}

test("the first answer", async ({ browser }) => {
  const times: number[] = [];
  for (let opening = 0; opening < OPENINGS; opening++) {
    // Each opening has a profile of its own, with nothing cached.
    const page = await browser.newPage();
    await page.addInitScript(watch);
    await page.goto(PAGE);
    times.push(await page.evaluate(() => firstAnswer));
    await page.close();
  }
  const size = (statSync(new URL(PAGE)).size / 1e6).toFixed(2);
  console.log("\n### From opening the page to its first answer\n");
  console.log("| Chromium | Page | Median | Slowest | Target |\n|---|---|---|---|---|");
  console.log(`| ${parseInt(browser.version())} | ${size} MB | ${cells(times)} | 1,500 ms |`);
});

test("a slider's new odds", async ({ page }) => {
  await page.addInitScript(watch);
  await page.goto(PAGE);
  const checksum = createHash("sha256");
  console.log("\n### From a slider's move to its new odds\n");
  console.log("| Example | Moves | Median | Slowest | Target |\n|---|---|---|---|---|");
  for (const file of readdirSync(join(ROOT, "examples")).sort()) {
    const text = readFileSync(join(ROOT, "examples", file), "utf8");
    if (!/^\[tables\./m.test(text) || !/^\[stats\]/m.test(text) || /^\[(duel|plan)\b/m.test(text))
      continue;
    const name = file.replace(".toml", "");
    await openExample(page, name);
    await show(page, "Odds");
    await answer(page);
    const times: number[] = [];
    for (const slider of (await page.locator(".scenario input[type=range]").all()).slice(0, 3)) {
      const home = await slider.inputValue();
      for (let move = 1; move <= MOVES + 1; move++) {
        const time = await slider.evaluate(
          async (input: HTMLInputElement, { share, home }) => {
            const [before, least, most] = [input.value, Number(input.min), Number(input.max)];
            input.value = share < 1 ? String(least + share * (most - least)) : home;
            if (input.value === before) return null;
            const [drawn, started] = [nextAnswer(), performance.now()];
            input.dispatchEvent(new Event("input", { bubbles: true }));
            return (await drawn) - started;
          },
          { share: move / (MOVES + 1), home },
        );
        if (time !== null) times.push(time);
        checksum.update(String(await figures(await answer(page))));
      }
    }
    if (times.length > 0)
      console.log(`| \`${name}\` | ${times.length} | ${cells(times)} | 100 ms |`);
  }
  console.log(`\nChecksum ${checksum.digest("hex").slice(0, 8)}`);
});
