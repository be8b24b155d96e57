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
  // Nothing here is timed. These only end a test that hangs, on however busy a machine.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  forbidOnly: !!process.env.CI,
  // A test that passes only when it is tried again is listed as flaky.
  retries: process.env.CI ? 2 : 0,
  reporter: "list",
  use: {
    launchOptions: { executablePath: chromium, args: ["--disable-gpu"] },
  },
});
