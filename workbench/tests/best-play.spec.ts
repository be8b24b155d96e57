import type { Page } from "@playwright/test";
import {
  answer,
  commandsAnswer,
  downloaded,
  expect,
  figures,
  openExample,
  openFiles,
  shell,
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
const table = (page: Page, name: string) => page.getByRole("table", { name });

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
