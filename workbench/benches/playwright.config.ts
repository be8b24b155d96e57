import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig({
  ...tests,
  use: { ...tests.use, locale: "en-US", viewport: { width: 1440, height: 900 } },
  testDir: ".",
  timeout: 600_000,
  reporter: "dot",
});
