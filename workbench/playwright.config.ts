import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** `$CHROMIUM`, or one on the path, or else Playwright's own. */
export const chromium =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: !!process.env.CI,
  reporter: "list",
  use: {
    locale: "en-US",
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: chromium, args: ["--disable-gpu"] },
  },
});
