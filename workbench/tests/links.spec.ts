// Seeded mutations of a link, without a browser. `ODDSMITH_CASES` makes them run longer.
import { deflateSync, inflateSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { LINK_PREFIX, linkTo, workIn } from "../src/store/link";
import { LIMITS, NO_CHOICES, newSource, newWork, type Work } from "../src/store/work";

const CASES = Number(process.env.ODDSMITH_CASES ?? 100);
const ODD = [null, 0, -1, true, "", "剑", "\ud800", "AA==", "__proto__", [], [[]], ["a"], {}];
const KEYS = ["__proto__", "constructor", "0", "bytes", "text", "table", "column", "log", "id"];

Object.assign(globalThis, { location: { href: "" } });

const source = newSource(
  "a.toml",
  [
    { name: "a.toml", content: "include = ['b.xlsx']" },
    { name: "b.xlsx", content: Uint8Array.of(80, 75, 255) },
  ],
  { layout: "wide", column: [["table", "A"]] },
);
const sample = newWork(source, {
  choices: { ...NO_CHOICES, table: "t", buffs: ["b"], limits: [["maxStates", "9"]] },
  view: "odds",
  fields: [["wait.until", "got(a)"]],
  pinned: { source, choices: { ...NO_CHOICES, set: [["x", "1"]] } },
});

/** Marsaglia's xorshift, as a source of whole numbers below an end. */
function seeded(state: number) {
  return (end: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % end;
  };
}

/** Every object and list in a value. */
function holders(value: unknown): Record<string, unknown>[] {
  if (typeof value !== "object" || value === null) return [];
  return [value as Record<string, unknown>, ...Object.values(value).flatMap(holders)];
}

/** Work as text, without what is new each time that it is opened. */
function written(work: Work): string {
  const isNew = (key: string) => ["id", "updated", "stamp"].includes(key);
  return JSON.stringify(work, (key, value: unknown) => (isNew(key) ? undefined : value));
}

function expectSound({ source, choices, view, fields }: Work) {
  const { table = "", buffs, ...lists } = choices;
  const { column = [], ...sheet } = source.sheet;
  const pairs = [...Object.values(lists).flat(), ...column, ...fields];
  const names = source.files.map(({ name }) => name);
  const texts = [view, table, ...buffs, ...names, ...pairs.flat(), ...Object.values(sheet)];
  expect({
    notText: texts.filter((text) => typeof text !== "string"),
    notPairs: pairs.filter((pair) => (pair as unknown[]).length !== 2),
    notLimits: choices.limits.filter(([name]) => !LIMITS.includes(name)),
    hasMain: names.includes(source.main),
  }).toEqual({ notText: [], notPairs: [], notLimits: [], hasMain: true });
}

test("a link with other contents is refused, or gives sound work that links to itself", async () => {
  const below = seeded(CASES);
  const packed = (await linkTo(sample)).slice(LINK_PREFIX.length);
  const json = inflateSync(Buffer.from(packed, "base64url")).toString();
  let opened = 0;
  for (let round = 0; round < CASES; round++) {
    const contents: unknown = JSON.parse(json);
    for (let changes = 1 + below(2); changes > 0; changes--) {
      const all = holders(contents);
      const holder = all[below(all.length)] ?? {};
      const keys = below(4) === 0 ? KEYS : Object.keys(holder);
      const values: unknown[] = [undefined, ...ODD, all[below(all.length)]];
      const value = structuredClone(values[below(values.length)]);
      const key = keys[below(keys.length)] ?? "0";
      Object.defineProperty(holder, key, { value, enumerable: true, configurable: true });
    }
    const link = LINK_PREFIX + deflateSync(JSON.stringify(contents)).toString("base64url");
    const work = await workIn(link).catch(() => undefined);
    if (!work) continue;
    opened++;
    expectSound(work);
    expectSound({ ...work, ...work.pinned });
    expect(written(await workIn(await linkTo(work)))).toBe(written(work));
  }
  expect(opened).toBeGreaterThan(CASES / 10);
  expect(opened).toBeLessThan(CASES * 0.9);
});

test("a link that is cut or miscopied is refused, or is the same work", async () => {
  const below = seeded(CASES);
  const link = await linkTo(sample);
  const whole = written(await workIn(link));
  for (let round = 0; round < CASES; round++) {
    const at = below(link.length);
    const rest = below(4) === 0 ? "" : link.slice(at + below(3));
    const damaged = link.slice(0, at) + "Az9-_=%é ".charAt(below(12)) + rest;
    expect(await workIn(damaged).then(written, () => whole), damaged).toBe(whole);
  }
});
