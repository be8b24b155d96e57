import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { dice, example, examples, judge, load, loads, map, period, Quantity, solve, turn } from "oddsmith";
import { cells, mapWindow, outline, wheel } from "oddsmith/unstable";

import { command, root } from "./command.js";

/** @type {(name: string, options?: import("oddsmith").TableOptions) => import("oddsmith").Table} */
const table = (name, options) => load(`example:${name}`).table(undefined, options);

/** @type {Record<string, () => import("oddsmith").Forms>} */
const cases = {
  "odds example:attack --set crit=35% --buff evasion": () =>
    table("attack", { set: { crit: "35%" }, buffs: ["evasion"] }).odds(),
  "odds example:weights --adjust x2=0.5 --adjust x1=1/4": () =>
    table("weights", { adjust: [["x2", 0.5], "x1=1/4"] }).odds(),
  "odds example:runescape --why shield_half --paths 1": () => table("runescape").odds({ why: "shield_half", paths: 1 }),
  "odds example:star_force --next --at star=17": () => table("star_force").odds({ next: true, at: { star: 17n } }),
  "wait example:genshin --since five_star=63 --until got(featured)>=2 --within 9": () =>
    table("genshin", { since: new Map([["five_star", 63]]) }).wait({ until: "got(featured)>=2", within: 9 }),
  "kill example:attack --hp 200 --percentiles 1,99.9": () => table("attack").kill({ hp: 200, percentiles: [1, 99.9] }),
  "dist example:attack --of damage --rolls 2 --at-least 100": () =>
    table("attack").dist({ of: "damage", rolls: 2, atLeast: 100 }),
  "dice 2d6 (n)d4 --set n=3": () => dice(["2d6", "(n)d4"], { set: { n: 3 } }),
  "sweep example:fishing --stat luck --from 0 --to 10 --steps 2": () =>
    table("fishing").sweep({ stat: "luck", from: 0, to: 10, steps: 2 }),
  "sweep example:attack --stat crit --from 0 --to 50% --of mean --hp 99": () =>
    table("attack").sweep({ stat: "crit", from: 0, to: "50%", of: "mean", hp: 99 }),
  "tune example:attack --stat crit --from 0 --to 1 --step 1% --for damage=60": () =>
    table("attack").tune({ stat: "crit", from: 0, to: 1, step: "1%", for: "damage=60" }),
  "roll example:chest --times 99 --seed 7 --tally": () => table("chest").rolls({ times: 99, seed: 7, tally: true }),
  "check example:genshin --pin five_star=0": () => load("example:genshin").check({ pin: { five_star: 0 } }),
  "diff example:attack example:dota": () => load("example:attack").diff(load("example:dota")),
  "duel example:piglet --worth": () => load("example:piglet").duel({ worth: true }),
  "plan example:star_force": () => load("example:star_force").plan(),
  "solve nim@3,4,5 kayles@1e30 --moves 2": () => solve("nim@3,4,5 kayles@1e30", { moves: 2 }),
  "solve knight@3,3 --board 8x8 --stuck loss": () => solve("knight@3,3", { board: [8, 8], stuck: "loss" }),
  "map queen --size 4x3 --grundy": () => map("queen", { size: [4, 3], grundy: true }),
  "map example:fibonacci --over n=2..9 --only lose": () => map("example:fibonacci", { over: { n: [2, 9] }, only: "lose" }),
  "map take:1,3 --guess": () => map("take:1,3", { guess: true }),
  "period kayles": () => period("kayles"),
};

const declared = (/** @type {string} */ name) => new Set(readFileSync(`${root}/bindings/js/src/${name}.ts`, "utf8").match(/\w+/g));

/** @type {(data: unknown) => string[]} */
function keysOf(data) {
  if (typeof data !== "object" || data === null || data instanceof Quantity) return [];
  if (Array.isArray(data)) return data.slice(0, 3).flatMap(keysOf);
  const named = ["counts", "labels", "state", "cells", "grundy"];
  return Object.entries(data).flatMap(([key, each]) => [key, ...(named.includes(key) ? [] : keysOf(each))]);
}

for (const [line, ask] of Object.entries(cases)) {
  test(line, () => {
    const answer = ask();
    assert.equal(answer.json(), command(`${line} --format json`));
    assert.equal(answer.csv(), command(`${line} --format csv`));
    assert.equal(answer.text().split("\n")[0], command(line).split("\n")[0]);
    assert.deepEqual(Object.keys(structuredClone(answer)), Object.keys(answer));
    const types = declared("answers");
    assert.deepEqual(keysOf(answer).filter((key) => !types.has(key)), []);
  });
}

test("every flag has an option", () => {
  const options = new Set([...declared("options"), ..."format lang policy output help second buff state".split(" ")]);
  const names = command("--help").split("Commands:")[1]?.match(/(?<=^ {2})[a-z]+(?= {2})/gm) ?? [];
  const flags = names.flatMap((name) => command(`help ${name}`).match(/(?<=^ +--)[\w-]+/gm) ?? []);
  const camel = flags.map((flag) => flag.replace("log-", "").replace(/-(.)/g, (_, letter) => letter.toUpperCase()));
  assert.deepEqual([flags.length > 100, camel.filter((flag) => !options.has(flag))], [true, []]);
});

test("a question's scenario adds to its table's", () => {
  const attack = load("example:attack").table({ set: { crit: "9%", dodge: "1%" }, buffs: ["evasion"] });
  const whole = table("attack", { set: { crit: "5%", dodge: "1%" }, buffs: ["evasion"] });
  assert.equal(attack.odds({ set: { crit: "5%" } }).json(), whole.odds().json());
});

test("plots, pages and policies are the command's", () => {
  const written = (/** @type {string} */ name) => readFileSync(name, "utf8");
  command("kill example:attack --hp 200 --plot a.svg --title Ogre --unit blows");
  assert.equal(table("attack").kill({ hp: 200, title: "Ogre", unit: "blows" }).svg(), written("a.svg"));
  command("duel example:piglet --plot b.svg --policy b.csv");
  const duel = load("example:piglet").duel();
  assert.deepEqual([duel.svg(), duel.policy()], [written("b.svg"), written("b.csv")]);
  assert.deepEqual([...map("queen", { size: 9 }).png().slice(1, 4)], [...Buffer.from("PNG")]);
  assert.equal(table("genshin").odds().html({ lang: "zh" }), command("odds example:genshin --format html --lang zh"));
  assert.equal(load("example:chest").export().toml, command("export example:chest"));
  assert.equal(example(examples().examples[0]?.name ?? ""), command("example attack"));
  assert.equal(judge("2  3 5 5  4 5 5"), "D\nB\n");
  writeFileSync("log.csv", "outcome,times\ndodge,500\nhit,500\n");
  const audit = table("attack").audit(readFileSync("log.csv"));
  assert.deepEqual([audit.flagged, audit.json()], [true, command("audit example:attack log.csv --format json")]);
});

test("keys are in camel case, except the user's own, and long numbers are whole", () => {
  const rules = loads('tables.t.rows = [{ outcome = "__proto__", weight = 1 }, { outcome = "a_b", weight = 1e-20 }]');
  const odds = rules.table().odds();
  assert.deepEqual(odds.pushedOff, []);
  assert.equal(typeof odds.outcome("a_b").wait?.p50, "bigint");
  assert.ok(odds.outcome("__proto__").chance.low < 1);
  const { counts, seed } = rules.table().rolls({ times: 5, seed: 2n ** 64n - 1n, tally: true });
  assert.deepEqual([Object.entries(counts).flat(), seed], [["__proto__", 5, "a_b", 0], 2n ** 64n - 1n]);
  assert.equal(solve("nim@1e30,1").grundy, 10n ** 30n + 1n);
  assert.equal(JSON.parse(JSON.stringify(odds)).table, "t");

  const ids = loads('tables.1.rows = [{ then = "2", weight = 1 }]\ntables.2.rows = [{ outcome = "a_b", label = "7", weight = 1 }]');
  assert.deepEqual([wheel(ids.table()).rows[0]?.rolls, outline(ids).tables[0]?.rows[0]?.rolls], ["2", "2"]);
  assert.deepEqual(ids.table().rolls({ tally: true }).labels, { a_b: "7" });
});

test("an editor is told where each cell is written, and how a roll is shared out", () => {
  const rules = load("example:attack");
  const { stats, tables } = outline(rules, { buffs: ["evasion"] });
  assert.deepEqual([stats[0]?.written.text, stats[0]?.value.exact, stats[0]?.percent], ["20%", "7/10", true]);
  const place = tables[0]?.rows[1]?.cells.chance?.place;
  assert.ok(place?.endColumn);
  assert.equal(example("attack").split("\n")[place.line - 1]?.slice(place.column - 1, place.endColumn - 1), '"5%"');

  const { rows } = wheel(rules.table("attack", { buffs: ["evasion"], adjust: { dodge: "40%" } }));
  assert.deepEqual([rows[2]?.asked, rows[2]?.unadjusted, rows[2]?.chance].map(String), ["3/10", "1/4", "1/2"]);
  const pity = wheel(table("genshin"), { since: { five_star: 89 } });
  assert.deepEqual([pity.rows[0]?.chance.exact, pity.memory[0]], ["1", { name: "since(five_star)", value: 89 }]);

  for (const { name } of examples().examples) {
    const each = load(`example:${name}`);
    assert.deepEqual(outline(each).tables.map((it) => it.name), each.tables);
    for (const { rows, nothing } of each.tables.map((it) => wheel(each.table(it)))) {
      const all = rows.reduce((sum, { chance }) => sum + chance.value, nothing?.chance.value ?? NaN);
      assert.ok(nothing === null || Math.abs(all - 1) < 1e-12, name);
    }
  }

  assert.deepEqual(cells("x;y\n\n1;2", { name: "a.csv" }).sheets[0]?.rows[1], { row: 3, texts: ["1", "2"] });
  assert.deepEqual(turn("nim@1,2").reply?.to, [[1, 1]]);
  assert.deepEqual(mapWindow("queen@1,2", { size: 2, height: 1 }).outcomes, ["lw"]);
});

test("the manual's example holds", () => {
  const input = /```js\n(.*?)```/s.exec(readFileSync(`${root}/docs/javascript.md`, "utf8"))?.[1] ?? "throw 0";
  const ran = spawnSync(process.execPath, ["--input-type=module"], { input, cwd: `${root}/bindings/js` });
  assert.equal(ran.status, 0, String(ran.stderr));
});
