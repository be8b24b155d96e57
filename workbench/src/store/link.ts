// A link holds the work after its `#`, which a browser sends to no server.
import type { Choices, File, Pair, SheetOptions, Subject } from "../engine/protocol";
import { deflate, fromBase64, inflate, toBase64 } from "./bytes";
import { LIMITS, newSource, newWork, type Work } from "./work";

export const LINK_PREFIX = "#1.";

/** Chromium opens addresses of up to 2 MiB. */
export const LONGEST_LINK = 2_000_000;
const MOST_UNPACKED = 64 << 20;

function packed({ source, choices }: Subject) {
  const files = source.files.map(({ name, content }) =>
    typeof content === "string" ? { name, text: content } : { name, bytes: toBase64(content) },
  );
  return { main: source.main, files, sheet: source.sheet, choices };
}

export async function linkTo(work: Work): Promise<string> {
  const { view, fields, pinned } = work;
  const json = JSON.stringify({ ...packed(work), view, fields, pinned: pinned && packed(pinned) });
  const base64 = toBase64(await deflate(new TextEncoder().encode(json)));
  const safe = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return location.href.replace(/#.*/, "") + LINK_PREFIX + safe;
}

// A link comes from anyone, so each part is checked, and only what is known is copied.

function text(value: unknown): string {
  if (typeof value !== "string") throw new TypeError("not text");
  return value;
}

function list<T>(value: unknown, item: (value: unknown) => T): T[] {
  if (!Array.isArray(value)) throw new TypeError("not a list");
  return value.map(item);
}

function record(value: unknown): Record<string, unknown> {
  if (typeof value !== "object" || value === null) throw new TypeError("not an object");
  return value as Record<string, unknown>;
}

function pairs(value: unknown): Pair[] {
  return list(value, (pair) => [text(record(pair)[0]), text(record(pair)[1])]);
}

function file(value: unknown): File {
  const { name, text: content, bytes } = record(value);
  return {
    name: text(name),
    content: bytes === undefined ? text(content) : fromBase64(text(bytes)),
  };
}

function sheetOptions(value: unknown): SheetOptions {
  const options: SheetOptions = {};
  const keys = ["sheet", "layout", "headerRow", "firstRow", "mode", "outOf", "encoding"] as const;
  for (const [name, option] of Object.entries(record(value))) {
    const key = keys.find((key) => key === name);
    if (key) options[key] = text(option);
    else if (name === "column") options.column = pairs(option);
  }
  return options;
}

function choices(value: unknown): Choices {
  const { table, set, buffs, pin, adjust, at, since, limits } = record(value);
  return {
    table: table === undefined ? undefined : text(table),
    set: pairs(set),
    buffs: list(buffs, text),
    pin: pairs(pin),
    adjust: pairs(adjust),
    at: pairs(at),
    since: pairs(since),
    limits: pairs(limits).filter(([name]) => LIMITS.includes(name)),
  };
}

function subject(value: unknown): Subject {
  const parts = record(value);
  const source = newSource(text(parts.main), list(parts.files, file), sheetOptions(parts.sheet));
  if (!source.files.some(({ name }) => name === source.main)) throw new TypeError("no main file");
  return { source, choices: choices(parts.choices) };
}

/** The work in an address's `#...`. It throws if that is damaged in any way. */
export async function workIn(hash: string): Promise<Work> {
  if (!hash.startsWith(LINK_PREFIX)) throw new TypeError("not a link");
  const base64 = hash.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const json = new TextDecoder().decode(await inflate(fromBase64(base64), MOST_UNPACKED));
  const parts = record(JSON.parse(json));
  const { source, choices } = subject(parts);
  const pinned = parts.pinned === undefined ? undefined : subject(parts.pinned);
  return newWork(source, { choices, view: text(parts.view), fields: pairs(parts.fields), pinned });
}
