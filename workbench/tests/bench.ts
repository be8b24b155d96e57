// What the tests share: the built page, and the command to compare it with.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export const ROOT = resolve(import.meta.dirname, "../..");
export const PAGE = pathToFileURL(resolve(ROOT, "workbench/dist/index.html")).href;
const COMMAND = resolve(ROOT, process.env.ODDSMITH ?? "target/debug/oddsmith");

const VIEWPORT = { width: 1280, height: 800 };

/** Runs before the page's own scripts. An address that ends in `?new` is as if never visited. */
function forget() {
  if (location.search !== "?new") return;
  localStorage.clear();
  sessionStorage.clear();
  indexedDB.deleteDatabase("oddsmith");
  history.replaceState(null, "", location.pathname + location.hash);
}

/** Opens the page, or a link to it, as a stranger would. */
export async function openAnew(page: Page, link = PAGE) {
  await page.goto(`${PAGE}?new${link.slice(PAGE.length)}`);
}

/**
 * The tests share a page, since a profile costs more than a test, and each starts on new work.
 * A test also fails if the page throws, logs an error or asks the network for anything.
 */
export const test = base.extend<object, { shared: { page: Page; faults: string[] } }>({
  shared: [
    async ({ browser }, run) => {
      const context = await browser.newContext({
        locale: "en-US",
        viewport: VIEWPORT,
        reducedMotion: "reduce",
      });
      const [page, faults] = [await context.newPage(), [] as string[]];
      page.on("pageerror", (error) => faults.push(String(error)));
      page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
      page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
      page.on("request", (request) => {
        const isOwn = /^(blob|data):/.test(request.url()) || request.url().startsWith(PAGE);
        if (!isOwn) faults.push(`request: ${request.url()}`);
      });
      await page.addInitScript(forget);
      await page.goto(PAGE);
      await run({ page, faults });
      await context.close();
    },
    { scope: "worker" },
  ],
  page: async ({ shared: { page, faults } }, run) => {
    await page.setViewportSize(VIEWPORT);
    await page.keyboard.press("Escape");
    await openExample(page, "attack");
    await page.locator(".rules > header input[type=radio]").first().check();
    await run(page);
    expect(faults).toEqual([]);
  },
});

/** Runs a line in which `oddsmith` is the command, and gives its output. */
export function shell(line: string, cwd = ROOT): string {
  const script = `oddsmith() { "$0" "$@"; }; ${line}`;
  const ran = spawnSync("bash", ["-c", script, COMMAND], { cwd, maxBuffer: 1 << 28 });
  if (ran.status !== 0 && ran.status !== 1) throw new Error(`${line}: ${String(ran.stderr)}`);
  return String(ran.stdout);
}

/** A folder of the test's own, for the command to run in. */
export function folderWith(files: Record<string, string | Buffer>): string {
  mkdirSync(base.info().outputDir, { recursive: true });
  const folder = mkdtempSync(base.info().outputPath("files"));
  for (const [name, content] of Object.entries(files))
    writeFileSync(resolve(folder, name), content);
  return folder;
}

/** The view's first answer, once all its answers are current. */
export async function answer(page: Page): Promise<Locator> {
  const done = page.locator("main:not(:has(.answer:not([data-state=done]))) .answer").first();
  await expect(done).toBeVisible();
  return done;
}

/** Runs a command line that the view shows, and gives its JSON. */
export async function commandsAnswer<T>(page: Page, cwd?: string, which = 0): Promise<T> {
  await answer(page);
  const line = await page.locator(".command code").nth(which).innerText();
  return JSON.parse(shell(`${line} --format json`, cwd)) as T;
}

export const tile = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
export const table = (page: Page, name: string) => page.getByRole("table", { name, exact: true });

/** Types in one of the view's fields. */
export const fill = (page: Page, name: string, text: string) =>
  page.locator("main").getByLabel(name, { exact: true }).and(page.locator("input")).fill(text);

/** The unrounded figures within a part of the page. */
export function figures(within: Locator): Promise<number[]> {
  return within.locator("data").evaluateAll((all) => all.map((one) => +one.getAttribute("value")!));
}

export async function openExample(page: Page, name: string) {
  await page.locator(".top .actions button", { hasText: "Examples" }).click();
  await page.locator(`dialog [data-example="${name}"]`).click();
  await expect(page.locator(".file-name")).toHaveText(`${name}.toml`);
}

export async function openFiles(page: Page, files: Record<string, string | Buffer>) {
  await page.locator(".top input[type=file]").setInputFiles(
    Object.entries(files).map(([name, content]) => {
      return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    }),
  );
}

export async function show(page: Page, view: string) {
  await page.getByRole("tab", { name: view, exact: true }).click();
}

export async function downloaded(page: Page, button: Locator): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path());
}

/** The chances that the view of odds shows as current. */
export function chances(page: Page): Promise<number[]> {
  return figures(page.locator("[data-state=done] table[aria-label=Odds] td:first-of-type"));
}

export const editor = (page: Page) => page.locator(".cm-content");

export async function textOf(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** Replaces the text in the editor. */
export async function write(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}
