// The page as a whole: long work, languages, themes and phones.
import { answer, chances, expect, show, test } from "./bench";

test("long work shows progress, lets the reader type, and can be stopped", async ({ page }) => {
  await show(page, "Roll");
  await answer(page);
  await page.getByLabel("Rolls made").fill("100000000000000");
  await expect(page.locator("main progress")).toHaveAttribute("max", /\d/);
  await expect(page.locator(".result")).toHaveAttribute("data-stale", "true");
  await expect(page.getByText("Out of date")).toBeVisible();
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await expect(page.locator(".answer")).toHaveAttribute("data-state", "stopped");

  await page.getByRole("button", { name: "Run again" }).click();
  await expect(page.locator("main progress")).toBeVisible();
  await page.getByLabel("Rolls made").fill("3");
  await expect((await answer(page)).getByRole("group", { name: "Roll 3" })).toBeVisible();
});

test("a download that takes long can be stopped, and holds up nothing", async ({ page }) => {
  // The workers never hear of a download, as if they were still at it.
  const restore = await page.evaluateHandle(() => {
    const { prototype } = Worker;
    const post = Object.getOwnPropertyDescriptor(prototype, "postMessage")?.value as () => void;
    prototype.postMessage = function (this: Worker, message: { form?: string }) {
      if (!message.form) Reflect.apply(post, this, [message]);
    };
    return () => void (prototype.postMessage = post);
  });
  const csv = (await answer(page)).getByRole("button", { name: "CSV" });
  await csv.click();
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await csv.click();
  await page.getByLabel("dodge, typed").fill("60%");
  await expect.poll(() => chances(page)).toEqual([0.6, 0.05, 0.3, 0.05]);
  await restore.evaluate((run) => run());
});

test("no answer but the last is ever marked as current", async ({ page }) => {
  await answer(page);
  const wrong = await page.evaluate(async () => {
    const slider = document.querySelector<HTMLInputElement>(".scenario input[type=range]")!;
    const seen: string[] = [];
    new MutationObserver(() => {
      const dodge = document.querySelector(".answer[data-state=done] data")?.getAttribute("value");
      if (dodge && Number(dodge) !== slider.valueAsNumber) seen.push(`${dodge} at ${slider.value}`);
    }).observe(document.body, { subtree: true, attributes: true, characterData: true });
    for (let percent = 1; percent <= 60; percent++) {
      slider.value = String(percent / 100);
      slider.dispatchEvent(new Event("input"));
      await new Promise((resolve) => setTimeout(resolve, percent % 12));
    }
    return seen;
  });
  expect(wrong).toEqual([]);
  await expect.poll(() => chances(page)).toEqual([0.6, 0.05, 0.3, 0.05]);
});

test("the language and the theme are kept", async ({ page }) => {
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.getByRole("button", { name: "中文" }).click();
  await page.reload();
  await expect(page.getByRole("heading", { name: "掷一次会得到什么？" })).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await page.getByRole("button", { name: "EN", exact: true }).click();
  await page.getByRole("button", { name: "Light theme" }).click();
});

test("on a phone every view fits, and the arrow keys go through them", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await expect((await answer(page)).getByRole("row", { name: "dodge" }).first()).toBeInViewport();
  await expect(page.getByRole("slider", { name: "crit" })).toBeInViewport();
  const tabs = await page.getByRole("tab").all();
  await tabs[0]?.focus();
  for (const tab of tabs) {
    await expect(tab).toBeFocused();
    await expect(page.locator(".answer[data-state=working]")).toHaveCount(0);
    const spills = await page
      .locator("html, .view")
      .evaluateAll((all) => all.map((one) => one.scrollWidth - one.clientWidth));
    expect(spills, await tab.innerText()).toEqual([0, 0]);
    await page.keyboard.press("ArrowRight");
  }
  await page.getByRole("radio", { name: "Rules" }).check();
  await expect(page.locator(".cm-content")).toBeVisible();
  await page.getByRole("radio", { name: "Answer" }).check();
});
