import type { Page } from "@playwright/test";
import type { Distribution, Tuning } from "oddsmith/core";
import {
  answer,
  commandsAnswer,
  downloaded,
  expect,
  figures,
  fill,
  openExample,
  openFiles,
  shell,
  show,
  table,
  test,
} from "./bench";

interface Figure {
  value: number;
}

interface Solved {
  score: Figure;
  actions: { score: Figure }[];
  worth: { without: Figure | null; worth: Figure | null }[];
}

const valuesOf = (all: (Figure | null)[]) => all.flatMap((figure) => figure?.value ?? []);

async function expectTheCommandsFigures(page: Page, cwd?: string) {
  await page.getByRole("switch", { name: "What each action is worth" }).check();
  const { score, actions, worth } = await commandsAnswer<Solved>(page, cwd);
  expect(await figures(page.getByRole("group", { name: "Score" }))).toEqual([score.value]);
  expect(await figures(table(page, "The first action"))).toEqual(
    valuesOf(actions.map((it) => it.score)),
  );
  expect(await figures(table(page, "What each action is worth"))).toEqual(
    valuesOf(worth.flatMap((it) => [it.without, it.worth])),
  );
}

test("a duel has the command's figures and policy, from any start", async ({ page }) => {
  await openExample(page, "piglet");
  await expectTheCommandsFigures(page);
  const policy = await downloaded(page, page.getByRole("button", { name: "Policy", exact: true }));
  const written = shell("oddsmith duel example:piglet --policy /dev/stdout");
  expect(written.slice(0, policy.length)).toBe(String(policy));

  await page.getByRole("application", { name: "The policy as a picture" }).press("ArrowRight");
  await expect(page.locator(".regions .reading")).toHaveText(/= 0, .* = 0 · flip · 57.143%/);
  await expect(page.locator(".plot .line")).not.toHaveCount(0);

  await page.getByText("Other starting values").click();
  await page.getByLabel("foe.banked starts at").fill("1");
  await expect((await answer(page)).locator(".command")).toContainText("--at foe.banked=1");
  await expectTheCommandsFigures(page);
});

test("a plan without tables has the command's score, totals and tuning, and is compared", async ({
  page,
}) => {
  await openExample(page, "pig_alone");
  await page.getByLabel("goal, typed").fill("10");
  await expectTheCommandsFigures(page);
  await expect(table(page, "The policy in short")).toContainText("roll");

  await show(page, "Totals");
  await fill(page, "Total", "turns");
  const { mean } = await commandsAnswer<Distribution>(page);
  expect((await figures(page.locator(".tiles")))[0]).toBe(mean?.value);

  await show(page, "Tune");
  await fill(page, "From", "5");
  await fill(page, "To", "15");
  await fill(page, "Should be", String(mean?.value.toFixed(4)));
  const { at, figure } = await commandsAnswer<Tuning>(page);
  expect(await figures(page.locator(".tiles"))).toEqual([10, figure?.value]);
  expect(at?.value).toBe(10);

  await show(page, "Compare");
  await page.getByRole("button", { name: "Pin this version" }).click();
  await page.getByLabel("goal, typed").fill("2");
  // A turn is won by any throw but a 1.
  await expect(page.getByRole("region", { name: "The plan’s score" }).locator("data")).toHaveText([
    /^1\.\d{3}/,
    "1.2",
  ]);
});

test("the policy is cut by its variables, and actions' names stay text", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>, ha";
  await openFiles(page, {
    "fight.toml": `[duel]
      state = { hp = 3 }
      win = "foe.hp <= 0"
      actions.jab.do = ["foe.hp -= 1"]
      actions."${name}" = { when = "foe.hp == 2", do = ["foe.hp -= 2"] }`,
  });
  await answer(page);
  await page.getByRole("combobox", { name: "Across" }).selectOption("foe.hp");
  await page.getByRole("combobox", { name: "Upwards" }).selectOption("");
  await page.getByRole("textbox", { name: "me.hp", exact: true }).fill("");
  await answer(page);
  await expect(page.locator(".regions .legend")).toContainText(name);
  await page.getByRole("textbox", { name: "me.hp", exact: true }).fill("77");
  await expect(page.locator("main")).toContainText("Play never comes to such a state.");
});
