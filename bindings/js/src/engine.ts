// The way into the WebAssembly engine: starting it, and options and errors across its border.

import { failure, OddsmithError, type Fault } from "./error.js";
import { hosts, type Host } from "./host.js";
import type { Files, Numeric } from "./options.js";
import start, { initSync } from "./wasm/oddsmith.js";

/** The engine's bytes or its `WebAssembly.Module`, or a URL or a `Response` that has them. */
// Naming those types would make every user of the package need the DOM's.
export type EngineSource = string | object;

let isStarted = false;
let disk: Files | undefined;

/**
 * Starts the engine, which a browser must await once before anything else. Node needs no call.
 * `oddsmith` finds the engine by itself. `oddsmith/core` refers to no file, and must be given it.
 */
export async function init(source?: EngineSource | Promise<EngineSource>): Promise<void> {
  if (isStarted) return;
  if (source === undefined) throw failure("invalid", "there is no engine", "give `init` oddsmith/oddsmith.wasm");
  await start({ module_or_path: await source });
  isStarted = true;
}

/** @internal */
export function initOnDisk(module: BufferSource, files: Files): void {
  initSync({ module });
  [isStarted, disk] = [true, files];
}

/** The files that a path names. */
export function orDisk(files: Files | undefined): Files | undefined {
  return files ?? disk;
}

export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function camelKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [camelCase(key), each]));
}

function translated(error: unknown): unknown {
  // The engine throws its errors as JSON.
  if (typeof error === "string") return new OddsmithError(JSON.parse(error, camelKeys) as Fault);
  if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) return error;
  const reason = "the engine stopped, most likely for lack of memory";
  return failure("internal", reason, "start it again in a new worker or process, and ask for less", error);
}

export function call<T>(work: () => T): T {
  if (!isStarted) throw failure("invalid", "the engine has not been started", "`await init()` first");
  try {
    return work();
  } catch (error) {
    throw translated(error);
  }
}

/** Like `call`, for work that reads files or reports its progress. */
export function callWith<T>({ files, onProgress }: Host, work: () => T): T {
  const host: Host = { files, onProgress };
  hosts.push(host);
  try {
    const result = call(work);
    if (host.thrown) throw host.thrown.error;
    return result;
  } catch (error) {
    throw host.thrown ? host.thrown.error : error;
  } finally {
    hosts.pop();
  }
}

/** The engine takes for granted that its text is text. */
export function asText(value: unknown, name: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`\`${name}\` must be a string`);
}

/** A seed or a draw, of which every digit counts. */
export function allDigits(value: Numeric, name: string): string {
  if (typeof value !== "number" || !Number.isInteger(value) || Number.isSafeInteger(value)) return String(value);
  throw failure("invalid", `\`${name}\` is a number past 2^53, which has lost digits`, "give a bigint or a string");
}

/** Numbers become text, and objects lists of pairs, which keep their order. */
function plain(value: unknown): unknown {
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if ("exact" in value && "low" in value && "value" in value) return String(value.exact ?? value.value);
  return Array.from(Symbol.iterator in value ? (value as Iterable<unknown>) : Object.entries(value), plain);
}

export function encoded(options: object): string {
  const given = Object.entries(options).filter(([name]) => name !== "files" && name !== "onProgress");
  return JSON.stringify(Object.fromEntries(given.map(([name, value]) => [name, plain(value)])));
}
