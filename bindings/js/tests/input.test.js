import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { dice, example, load, loads, OddsmithError, period, Player, RoundTable, solve, Stream } from "oddsmith";

import "./command.js";

test("includes come from the disk or from files", () => {
  const files = { "loot/main.toml": 'include = ["gems.csv"]', "loot/gems.csv": "item,weight\n剑,1\nb,3" };
  assert.throws(() => load("loot/main.toml"), { kind: "io" });
  assert.deepEqual(load("loot/main.toml", { files }).outcomes, ["剑", "b"]);
  mkdirSync("loot");
  Object.entries(files).forEach(([name, text]) => writeFileSync(name, text));
  assert.deepEqual(load("loot/main.toml").outcomes, ["剑", "b"]);
  assert.throws(() => loads(files["loot/main.toml"], { name: "loot/main.toml" }), { kind: "io" });
  assert.throws(() => load("loot"), { kind: "io", message: /directory/ });
  assert.equal(solve("f.toml@89", { files: new Map([["f.toml", example("fibonacci")]]) }).outcome, "lose");
});

test("an error has its kind, place and cure, and the options that would help", () => {
  assert.throws(() => loads('stats.dodge = 0.1\ntables.t.rows = [{ outcome = "a", chance = "ddoge" }]'), {
    kind: "invalid",
    cure: "did you mean `dodge`?",
    place: { file: "rules.toml", line: 2, column: 45, endLine: 2, endColumn: 50, sheet: null, cell: null },
  });
  assert.throws(
    () => load("example:duel").duel({ maxStates: 10 }),
    (error) => error instanceof OddsmithError && error.kind === "limit" && error.options[0]?.name === "maxStates",
  );
});

test("a bad call is refused, and the engine goes on", () => {
  const attack = load("example:attack").table();
  /** @type {[RegExp, () => unknown][]} */
  const refused = [
    [/not a number/, () => attack.kill({ hp: NaN })],
    [/`within` cannot be 1.5/, () => attack.kill({ hp: 9, within: 1.5 })],
    [/`hp` is missing/, () => attack.kill(/** @type {never} */ ({}))],
    [/no option `max_states`.*maxStates/, () => attack.odds(/** @type {never} */ ({ max_states: 1 }))],
    [/no outcome `x`/, () => attack.odds().outcome("x")],
    [/`seed` cannot be -1/, () => new Player({ seed: -1 })],
    [/no option `sed`/, () => new Player(/** @type {never} */ ({ sed: 1 }))],
    [/lost digits/, () => new Player({ seed: 2 ** 63 })],
    [/passes the limit/, () => new RoundTable([1]).roll(new Stream(1), { size: 1e9 })],
    [/limit of 256 on depth/, () => dice("(".repeat(100_000))],
    [/has no picture/, () => solve("nim@1").svg()],
  ];
  for (const [message, call] of refused) assert.throws(call, { name: "OddsmithError", message });
  assert.throws(() => load(/** @type {never} */ (7)), TypeError);
  assert.equal(dice(`${"(1 + ".repeat(120)}d2${")".repeat(120)}`).mean?.exact, "243/2");
});

test("a watcher hears progress, and may cancel or throw", () => {
  const endless = { limit: 1e8, maxCells: 1e18 };
  assert.throws(() => period("0.007", { ...endless, onProgress: ({ stage }) => stage === "" }), { kind: "cancelled" });
  const onProgress = () => {
    throw new RangeError(solve("nim@1").outcome);
  };
  assert.throws(() => period("0.007", { ...endless, onProgress }), { name: "RangeError", message: "win" });
});
