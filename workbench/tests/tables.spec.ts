// Each view of tables, against the command line that it shows.
import type { Page } from "@playwright/test";
import type { Audit, Diff, Distribution, Odds, Rolls, Sweep, Tuning, Wait } from "oddsmith/core";
import {
  answer,
  chances,
  commandsAnswer,
  downloaded,
  expect,
  figures,
  folderWith,
  openExample,
} from "./bench";
import { fill, shell, show, table, test, tile, write } from "./bench";

async function expectCommandsOdds(page: Page) {
  const { outcomes } = await commandsAnswer<Odds>(page);
  const cells = table(page, "Odds").locator("tbody td:first-of-type");
  const shown = (await figures(cells)).slice(0, outcomes.length);
  expect(shown).toEqual(outcomes.map(({ chance }) => chance.value));
  return shown;
}

test("sliders, switches and adjustments move the odds and the wheel", async ({ page }) => {
  expect(await expectCommandsOdds(page)).toEqual([0.2, 0.05, 0.3, 0.45]);
  await page.getByRole("slider", { name: "crit" }).press("ArrowRight");
  expect(await expectCommandsOdds(page)).toEqual([0.2, 0.05, 0.31, 0.44]);

  await page.getByRole("switch", { name: "evasion" }).check();
  expect(await expectCommandsOdds(page)).toEqual([0.7, 0.05, 0.25, 0]);
  await expect(page.getByText("crit asks for 31% and gets 25%.")).toBeVisible();
  await expect(page.locator(".wheel .spill path")).toHaveCount(1);

  await page.getByRole("button", { name: "Reset", exact: true }).click();
  await page.getByRole("button", { name: "Adjust, pin and more" }).click();
  await page.getByLabel("Adjust a chance").selectOption("dodge");
  await page.getByLabel("dodge adjusted to, typed").fill("70%");
  expect(await expectCommandsOdds(page)).toEqual([0.7, 0.01875, 0.1125, 0.16875]);
  await expect(page.locator(".wheel .before path")).toHaveCount(4);
});

test("the odds of counts, bags and pity are the command's", async ({ page }) => {
  for (const name of ["chest", "tetris", "genshin"]) {
    await openExample(page, name);
    await show(page, "Odds");
    expect(Math.max(...(await expectCommandsOdds(page)))).toBeGreaterThan(0);
  }
  await page.getByLabel("rolls since five_star, typed").fill("89");
  await expect(page.locator(".hub")).toHaveText("five_star100%");
  const { outcomes } = await commandsAnswer<Odds>(page, undefined, 1);
  expect(outcomes[0]?.wait?.mean?.value).toBe(1);
  expect(await figures(table(page, "Long run"))).toEqual(
    outcomes.map(({ chance }) => chance.value),
  );
  const waits = await figures(table(page, "Rolls until the first"));
  expect(waits).toEqual(outcomes.map(({ wait }) => wait?.mean?.value));
});

test("a table without a long run still has its next roll", async ({ page }) => {
  const rows = '{ outcome = "a", weight = "n", do = ["n += 1"] }, { outcome = "b", weight = 3 }';
  await write(page, `state.n = 1\ntables.t.rows = [${rows}]`);
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);
  await expect(page.getByRole("region", { name: "Long run" })).toContainText("without end");
  await expect(page.locator("main").getByRole("alert")).toHaveCount(0);
});

test("paths", async ({ page }) => {
  await openExample(page, "runescape");
  await show(page, "Paths");
  const { paths = [] } = await commandsAnswer<Odds>(page);
  expect(paths).toHaveLength(2);
  expect(await figures(table(page, "Paths"))).toEqual(paths.map(({ chance }) => chance.value));
});

test("a kill and a wait, whose chart reads out its values", async ({ page }) => {
  await show(page, "Kill");
  await fill(page, "Within swings", "20");
  const kill = await commandsAnswer<Wait>(page);
  expect(await figures(page.locator(".tiles"))).toEqual([kill.mean?.value, kill.within?.value]);

  await openExample(page, "genshin");
  await show(page, "Wait");
  await fill(page, "Until", "got(five_star) >= 1");
  const wait = await commandsAnswer<Wait>(page);
  await expect(tile(page, "90% within")).toContainText(String(wait.p90));
  await page.locator(".plot .canvas").hover();
  await expect(page.locator(".readout")).toContainText(/Rolls: 4\d/);
  await page.locator(".plot .canvas").press("Home");
  await expect(page.locator(".readout")).toContainText("Rolls: 1Just so many0.6%");
});

test("totals and dice", async ({ page }) => {
  const summary = ({ mean, sd, min, max }: Distribution) =>
    [mean, sd, min, max].map((q) => q?.value);
  await show(page, "Totals");
  await fill(page, "Percentiles", "5, 99.9");
  const dist = await commandsAnswer<Distribution>(page);
  expect(dist.mean?.value).toBe(525);
  expect(await figures(page.locator(".tiles"))).toEqual(summary(dist));
  expect(await figures(table(page, "Percentiles"))).toEqual(
    dist.percentiles.map(({ at }) => at?.value),
  );

  await show(page, "Dice");
  await page.getByRole("button", { name: "Delete 3d6" }).click();
  await fill(page, "At least", "15");
  const dice = await commandsAnswer<Distribution & { at_least: Distribution["atLeast"] }>(page);
  expect(dice.mean?.exact).toBe("15869/1296");
  const median = dice.percentiles.find(({ percent }) => percent === 50)?.at?.value;
  const row = [...summary(dice).toSpliced(3, 0, median), dice.at_least?.value];
  expect(await figures(table(page, "Dice"))).toEqual(row);
});

test("a sweep finds the caps, and tuning finds a value", async ({ page }) => {
  await show(page, "Sweep");
  const { caps } = await commandsAnswer<Sweep>(page);
  expect(await figures(table(page, "Caps"))).toEqual(caps.map(({ at }) => at.value));
  expect(caps.map(({ at }) => at.value)).toContain(0.65);

  await fill(page, "Figure", "damage");
  const { points } = await commandsAnswer<{ points: Tuning["around"] }>(page);
  await page.locator(".plot .canvas").press("Home");
  await expect(page.locator(".readout b")).toHaveText(String(points[0]?.figure.value));

  await show(page, "Tune");
  const tuning = await commandsAnswer<Tuning>(page);
  expect(await figures(page.locator(".tiles"))).toEqual([tuning.at?.value, tuning.figure?.value]);
  await page.getByRole("button", { name: "Use this value" }).click();
  await expect(page.getByLabel("dodge, typed")).toHaveValue("40%");
});

test("a seed rolls as in the command, while the pity moves", async ({ page }) => {
  await openExample(page, "genshin");
  await show(page, "Roll");
  await page.getByLabel("rolls since five_star, typed").fill("70");
  await fill(page, "Rolls made", "299");
  await page.getByRole("button", { name: "Roll once" }).click();
  const { rolls } = await commandsAnswer<Rolls>(page);
  const names = rolls.map(({ outcomes }) => outcomes.map(({ outcome }) => outcome).join(""));
  expect(names).toHaveLength(300);
  await expect(table(page, "The last rolls").locator(".hits")).toHaveText(
    names.slice(-10).reverse(),
  );
  const others = names.filter((name) => name === "other").length;
  await expect(table(page, "So far").getByRole("row", { name: "other" })).toHaveText(
    `other${others}`,
  );
  const since = names.toReversed().findIndex((name) => name !== "other");
  await expect(tile(page, "since(five_star)").locator("dd")).toHaveText(String(since));
});

test("a pinned version is compared with the scenario and the edits", async ({ page }) => {
  await show(page, "Compare");
  await page.getByRole("button", { name: "Pin this version" }).click();
  await page.getByLabel("crit, typed").fill("45%");
  await answer(page);
  const crit = table(page, "Side by side").getByRole("row", { name: "crit" });
  await expect(crit).toHaveText("crit30%45%+50%");

  await page.getByRole("radio", { name: "Grid" }).check();
  await page.getByLabel("attack: parry, Chance").fill("10%");
  await answer(page);
  const line = await page.locator(".command code").innerText();
  const edited = shell("oddsmith example attack").replace('"5%"', '"10%"');
  const diff = JSON.parse(
    shell(`${line} --format json`, folderWith({ "attack.toml": edited })),
  ) as Diff;
  const values = diff.changes.flatMap((change) => [change.old?.value, change.new?.value]);
  expect(values.slice(0, 2)).toEqual([0.05, 0.1]);
  expect(await figures(table(page, "Changes"))).toEqual(values);

  await page.getByRole("button", { name: "Unpin" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(crit).toHaveText("crit30%45%+50%");
});

test("a log is audited", async ({ page }) => {
  const log = shell("oddsmith roll example:attack --seed 7 --times 5000 --format csv");
  await show(page, "Audit");
  const file = { name: "log.csv", mimeType: "text/csv", buffer: Buffer.from(log) };
  await page.locator("main input[type=file]").setInputFiles(file);
  const audit = await commandsAnswer<{ p_value: Audit["pValue"] }>(
    page,
    folderWith({ "log.csv": log }),
  );
  await expect(tile(page, "Verdict")).toContainText("It fits");
  expect((await figures(tile(page, "p-value")))[0]).toBeCloseTo(audit.p_value, 12);
  await page.getByLabel("crit, typed").fill("40%");
  await expect(tile(page, "Verdict")).toContainText("It differs");
});

test("the downloads are the command's", async ({ page }) => {
  await page.getByRole("switch", { name: "evasion" }).check();
  const line = await (await answer(page)).locator(".command code").innerText();
  const get = (name: string) => downloaded(page, page.getByRole("button", { name }));
  expect(String(await get("CSV"))).toBe(shell(`${line} --format csv`));
  const svg = shell(`${line} --plot odds.svg > /dev/null; cat odds.svg`, folderWith({}));
  expect(String(await get("SVG"))).toBe(svg);
  const png = await get("PNG");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(2 * Number(/width="(\d+)"/.exec(svg)?.[1]));
  await page.getByRole("button", { name: "Share" }).click();
  const own = page.locator("dialog").getByRole("button", { name: "attack.toml" });
  expect(String(await downloaded(page, own))).toBe(shell("oddsmith example attack"));
  expect(String(await get("Export TOML"))).toBe(shell("oddsmith export example:attack"));
});
