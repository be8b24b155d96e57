import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { root } from "./command.js";

test("the packed package works from another folder, and its types need no others", () => {
  const run = (/** @type {string[]} */ [program = "", ...rest]) => execFileSync(program, rest, { encoding: "utf8" });
  run(["npm", "pack", "--ignore-scripts", "--silent", `${root}/bindings/js`]);
  writeFileSync("package.json", '{ "type": "module" }');
  run(["npm", "install", "--offline", "--no-audit", "--silent", ...readdirSync(".").filter((name) => name.endsWith(".tgz"))]);
  writeFileSync(
    "use.ts",
    `import { load, Player } from "oddsmith";
    export const outcome: string | null = load("example:attack").table({ buffs: ["evasion"] }).roll(new Player({ seed: 42n })).outcome;`,
  );
  const strictly = "--strict --module nodenext --target es2022 --lib es2022 --skipDefaultLibCheck".split(" ");
  run([`${root}/bindings/js/node_modules/.bin/tsc`, "use.ts", ...strictly]);
  assert.equal(run([process.execPath, "--eval", 'import("./use.js").then((it) => console.log(it.outcome))']), "dodge\n");
});
