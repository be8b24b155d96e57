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

/** Every test also fails if the page throws, logs an error or asks the network for anything. */
export const test = base.extend({
  page: async ({ page }, run) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("request", (request) => {
      const isOwn = /^(blob|data):/.test(request.url()) || request.url().startsWith(PAGE);
      if (!isOwn) faults.push(`request: ${request.url()}`);
    });
    await page.goto(PAGE);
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
  for (const [name, content] of Object.entries(files)) writeFileSync(resolve(folder, name), content);
  return folder;
}

/** The view's answer, once it is current. */
export async function answer(page: Page): Promise<Locator> {
  await expect(page.locator("main .answer:not([data-state=done])")).toHaveCount(0);
  const done = page.locator("main .answer[data-state=done]").first();
  await expect(done).toBeVisible();
  return done;
}

/** Runs the command line that the view shows, and gives its JSON. */
export async function commandsAnswer<T>(page: Page, cwd?: string): Promise<T> {
  const line = await (await answer(page)).locator(".command code").innerText();
  return JSON.parse(shell(`${line} --format json`, cwd)) as T;
}

/** The unrounded figures within a part of the page. */
export function figures(within: Locator): Promise<number[]> {
  return within.locator("data").evaluateAll((all) => all.map((one) => +one.getAttribute("value")!));
}

export async function openExample(page: Page, name: string) {
  await page.getByRole("button", { name: "Examples" }).click();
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
