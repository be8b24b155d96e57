import { answer, downloaded, expect, openExample, openFiles, shell, show, test } from "./bench";

test("the page for players is previewed, and is the command's in both languages", async ({
  page,
}) => {
  await openExample(page, "genshin");
  await show(page, "For players");
  for (const [language, words] of [
    ["English", "You are sure to get it by try 90."],
    ["简体中文", "最迟第 90 次必定获得。"],
  ] as const) {
    await page.getByRole("radio", { name: language }).check();
    await expect(page.frameLocator("iframe").locator("main")).toContainText(words);
    const line = await (await answer(page)).locator(".command code").innerText();
    expect(String(await downloaded(page, page.getByRole("button", { name: "HTML" })))).toBe(
      shell(line),
    );
  }
});

test("a label stays text in the preview, which fits a phone", async ({ page }) => {
  const label = `<img src=x onerror=alert(1)>${"w".repeat(80)}`;
  await openFiles(page, {
    "a.toml": `tables.t.rows = [{ outcome = "a", label = "${label}", chance = "1%" }]`,
  });
  await show(page, "For players");
  await page.getByRole("radio", { name: "Phone" }).check();
  const preview = page.frameLocator("iframe");
  await expect(preview.getByRole("rowheader").first()).toHaveText(label);
  const box = await preview.locator("table").first().boundingBox();
  expect(box?.width).toBeLessThan(375);
});
