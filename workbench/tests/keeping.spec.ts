// Work is kept, shared and never lost.
import { deflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import {
  answer,
  chances,
  expect,
  openAnew,
  openExample,
  openFiles,
  PAGE,
  show,
  test,
  textOf,
  write,
} from "./bench";

const rules = (weight: number) =>
  `# 金币\ntables.t.rows = [{ outcome = "a", weight = 1 }, { outcome = "b", weight = ${weight} }]`;

async function linkOf(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Share" }).click();
  const input = page.getByRole("textbox", { name: "A link" });
  await expect(input).toHaveValue(/#/);
  const link = await input.inputValue();
  await page.keyboard.press("Escape");
  return link;
}

async function kept(page: Page) {
  await page.getByTitle("Your work").click();
  return page.locator(".shelf li > :first-child");
}

test("work survives a reload at once, an example and a broken file", async ({ page }) => {
  await openAnew(page);
  await write(page, rules(3));
  await page.reload();
  await expect.poll(() => chances(page)).toEqual([0.25, 0.75]);

  await openExample(page, "attack");
  await expect.poll(() => chances(page)).toHaveLength(4);
  await openFiles(page, { "broken.xlsx": Buffer.from([0x50, 0x4b, 3, 4, 0, 0xff]) });
  await expect(page.locator("main").getByRole("alert")).toBeVisible();
  const all = await kept(page);
  await expect(all).toHaveText([/broken.xlsx/, /attack.toml/]);
  await all.last().click();
  await expect.poll(() => textOf(page)).toBe(rules(3));
});

test("a link holds the files, the scenario and the view, and destroys nothing", async ({
  page,
}) => {
  await page.getByRole("switch", { name: "evasion" }).check();
  await show(page, "Kill");
  await page.getByLabel("Hit points").fill("250");
  const shown = await (await answer(page)).innerText();
  const link = await linkOf(page);

  await openAnew(page, link);
  expect(await (await answer(page)).innerText()).toBe(shown);

  await write(page, rules(3));
  await page.goto(link);
  await expect(page.getByRole("switch", { name: "evasion" })).toBeChecked();
  await (await kept(page)).last().click();
  await expect.poll(() => textOf(page)).toBe(rules(3));
});

test("a damaged link gives a message, and the work stays", async ({ page }) => {
  await write(page, rules(3));
  const link = await linkOf(page);
  const packed = (text: string) => `${PAGE}#1.${deflateSync(text).toString("base64url")}`;
  const bomb = packed(" ".repeat(70 << 20));
  for (const damaged of [
    link.slice(0, -9),
    `${PAGE}#1.%%%`,
    packed('{"main":1}'),
    packed("null"),
    bomb,
  ]) {
    await page.goto(damaged);
    const message = page.getByRole("alert").filter({ hasText: "damaged" });
    await message.getByRole("button", { name: "Close" }).click();
    expect(await textOf(page)).toBe(rules(3));
  }
});

test("two tabs that edit one file both keep their text, and one without storage says so", async ({
  page,
}) => {
  await openAnew(page);
  await write(page, rules(3));
  await expect(await kept(page)).toHaveCount(1);
  await page.keyboard.press("Escape");
  const other = await page.context().newPage();
  await other.goto(PAGE);
  await expect.poll(() => textOf(other)).toBe(rules(3));
  await write(other, rules(4));
  await expect(await kept(other)).toHaveCount(1);
  await write(page, rules(9));
  await page
    .getByRole("alert")
    .filter({ hasText: "goes on with a copy" })
    .getByRole("button")
    .click();
  const both = await kept(page);
  await expect(both).toHaveCount(2);
  await both.last().click();
  await expect.poll(() => textOf(page)).toBe(rules(4));

  await other.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, name, { value: undefined });
    }
  });
  await other.reload();
  await answer(other);
  await expect(other.getByText("cannot keep your work")).toBeVisible();
  await other.close();
});
