// Opening and editing files.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Odds } from "oddsmith/core";
import { answer, chances, commandsAnswer, editor, expect, folderWith, openFiles } from "./bench";
import { ROOT, show, test, textOf, write } from "./bench";

const LOOT = `# Loot, 😀 and all.
[tables.loot]  # the only table
rows = [
  { outcome = "😀", weight = 1 }, { outcome = "gem", weight = '3' },  # two in a line
]
`;

test("an error is marked in place, and the old answer is not shown as current", async ({
  page,
}) => {
  await answer(page);
  await write(page, LOOT.replace("'3'", '"2 + lukc"'));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("lukc");
  await expect(page.locator("main").getByRole("alert")).toContainText("no stat lukc");
  await expect(page.locator(".result")).toHaveAttribute("data-stale", "true");
  await expect(page.getByRole("button", { name: "CSV" })).toBeDisabled();

  await page.locator("main").getByRole("button", { name: "attack.toml · line 4" }).click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type("1");
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("findings are marked in place", async ({ page }) => {
  await expect(page.getByText("No mistakes found")).toBeVisible();
  await write(page, `[stats]\nidle = 1\n${LOOT}`);
  await expect(page.locator(".findings .warning")).toContainText("idle");
  await expect(page.locator(".cm-line:has(.cm-lintRange-warning)")).toHaveText("idle = 1");
});

test("keys, stats and functions are completed, and formulas are highlighted", async ({ page }) => {
  await answer(page);
  await expect(page.locator(".code-keyword").first()).toHaveText("uniform");
  await editor(page).press("ControlOrMeta+End");
  const option = page.locator(".cm-tooltip-autocomplete .cm-completionLabel").first();
  await page.keyboard.type("[tables.more]\nrows = [{ chan");
  await expect(option).toHaveText("chance");
  await option.click();
  await page.keyboard.type('"clam');
  await expect(option).toHaveText("clamp");
  await option.click();
  await page.keyboard.type("dod");
  await expect(option).toHaveText("dodge");
});

test("the grid changes only the values, even through text that cannot be read", async ({
  page,
}) => {
  await openFiles(page, { "loot.toml": LOOT });
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
  await page.getByRole("radio", { name: "Grid" }).check();
  await page.getByLabel("loot: 😀, Weight").fill('"1/');
  await expect(page.locator("main").getByRole("alert")).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.type("12");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.type("(2 + 6) / 2");
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
  await page.getByRole("radio", { name: "Text" }).check();
  expect(await textOf(page)).toBe(LOOT.replace("= 1 ", '= "(2 + 6) / 2" ').replace("'3'", "12"));
});

test("an ambiguous sheet is settled with controls, and edited as a copy", async ({ page }) => {
  const files = { "my drops.csv": "item,chance,other\nsword,5,1\nshield,20,3\n" };
  await openFiles(page, files);
  await expect(page.locator(".sheet-cells .faulty")).toHaveText("5");
  await page.getByRole("button", { name: "They are per thousand" }).click();
  await expect.poll(() => chances(page)).toEqual([0.005, 0.02, 0.975]);
  await page.getByLabel("What column C holds").selectOption("chance");
  await expect.poll(() => chances(page)).toEqual([0.001, 0.003, 0.996]);
  expect((await commandsAnswer<Odds>(page, folderWith(files))).nothing.value).toBe(0.996);

  await page.getByRole("radio", { name: "Grid" }).check();
  await page.getByRole("button", { name: "Edit a copy" }).click();
  await page.getByLabel("my drops: sword, Chance").fill("497");
  await expect.poll(() => chances(page)).toEqual([0.497, 0.003, 0.5]);
});

test("a sheet's shape, and a table's name over several columns, are chosen by controls", async ({
  page,
}) => {
  await openFiles(page, { "boxes.csv": "box,common,rare\nplain,85,15\ngilded,20,80\n" });
  await page.getByRole("button", { name: "Outcomes across the top" }).click();
  await expect.poll(() => chances(page)).toEqual([0.85, 0.15]);

  const csv = "beast,grade,item,weight\nwolf,low,pelt,1\nwolf,low,fang,3\nwolf,high,gem,1\n";
  await openFiles(page, { "carves.csv": csv });
  await expect(page.locator(".sheet-cells")).toContainText("beast");
  await page.getByLabel("What column B holds").selectOption("table");
  await page.getByLabel("What column A holds").selectOption("table");
  await expect(page.getByRole("combobox", { name: "Table", exact: true })).toHaveValue("wolf/low");
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
});

test("a stat that was moved and then deleted can be forgotten", async ({ page }) => {
  await page.getByLabel("crit, typed").fill("40%");
  await write(page, LOOT);
  await page.getByRole("button", { name: "Forget what the file no longer has" }).click();
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
});

test("a dropped workbook has the command's odds", async ({ page }) => {
  const book = readFileSync(resolve(ROOT, "tests/data/formats/fixed-denominator.xlsx"));
  await answer(page);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "book.xlsx"));
      return transfer;
    },
    [...book],
  );
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(page.locator(".file-name")).toHaveText("book.xlsx");
  const { outcomes } = await commandsAnswer<Odds>(page, folderWith({ "book.xlsx": book }));
  expect((await chances(page)).slice(0, outcomes.length)).toEqual(
    outcomes.map(({ chance }) => chance.value),
  );
});

test("includes come with their file, or are asked for", async ({ page }) => {
  const main =
    'include = ["a.toml", "sheets/gems.csv"]\ntables.top.rows = [{ then = "gems", chance = "p" }]';
  await openFiles(page, { "a.toml": 'stats.p = "50%"', "main.toml": main });
  await expect(page.getByRole("button", { name: "Add sheets/gems.csv" })).toBeVisible();
  await openFiles(page, { "gems.csv": "item,weight\nruby,1\nopal,3\n" });
  await expect.poll(() => chances(page)).toEqual([0.125, 0.375, 0.5]);
  await expect(page.locator(".file-name")).toHaveText("main.toml");

  await page.getByRole("combobox", { name: "File" }).selectOption("a.toml");
  await write(page, 'stats.p = "100%"');
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
});

test("hostile names stay text in every view, and in the command line", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>'$(exit 9)";
  const quoted = JSON.stringify(name);
  const files = {
    "<b>x.toml": `stats = { ${quoted} = 1, __proto__ = 2 }
buffs.${quoted}.add = { __proto__ = 1 }
tables.${quoted}.rows = [{ outcome = ${quoted}, weight = "__proto__", damage = 100 }, { then = "constructor", weight = 1 }]
tables.constructor.rows = [{ outcome = "__proto__", label = ${quoted}, weight = 1 }]`,
  };
  await openFiles(page, files);
  await page.getByRole("switch", { name }).check();
  await page.getByRole("slider", { name }).press("ArrowRight");
  expect((await commandsAnswer<Odds>(page, folderWith(files))).outcomes[0]?.chance.value).toBe(
    0.75,
  );
  await page.getByRole("radio", { name: "Grid" }).check();
  for (const view of [
    "Odds",
    "Paths",
    "Wait",
    "Kill",
    "Totals",
    "Sweep",
    "Tune",
    "For players",
    "Roll",
  ]) {
    await show(page, view);
    await answer(page);
    await expect(page.locator("img")).toHaveCount(0);
  }
  await expect(page.locator("main")).toContainText(name);
});
