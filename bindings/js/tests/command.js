// The command, whose answers the package must give too. It runs in an empty folder, as the tests do.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
const program = resolve(process.env.ODDSMITH ?? join(root, "target/debug/oddsmith"));
const folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
process.chdir(folder);
process.on("exit", () => rmSync(folder, { recursive: true }));

/** @param {string} line */
export function command(line) {
  const ran = spawnSync(program, line.split(" "), { encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ok(ran.status === 0 || ran.status === 1, ran.stderr || ran.error);
  return ran.stdout;
}
