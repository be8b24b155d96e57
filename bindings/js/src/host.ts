// What the engine calls back during a call: the caller's files and watcher.

import type { Contents, Files, Limits } from "./options.js";

export interface Host extends Pick<Limits, "onProgress"> {
  files?: Files | undefined;
  /** What a callback threw. It waits here, since nothing may unwind through the engine. */
  thrown?: { error: unknown };
}

/** Calls nest if a callback asks a question of its own. */
export const hosts: Host[] = [];

export function bytesOf(contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  if (Object.prototype.toString.call(contents) === "[object ArrayBuffer]") return new Uint8Array(contents);
  throw new TypeError("a file's contents must be a string, a Uint8Array or an ArrayBuffer");
}

function guarded<T>(call: (host: Host) => T, instead: T): T {
  const host = hosts.at(-1) ?? {};
  try {
    return call(host);
  } catch (error) {
    host.thrown ??= { error };
    return instead;
  }
}

export function goesOn(stage: string, done: number, total: number | undefined): boolean {
  return guarded((host) => host.onProgress?.({ stage, done, total: total ?? null }) !== false, false);
}

function find(files: Files, name: string): Contents | undefined {
  if (typeof files === "function") return files(name);
  if (files instanceof Map) return (files as ReadonlyMap<string, Contents>).get(name);
  return Object.hasOwn(files, name) ? (files as Record<string, Contents>)[name] : undefined;
}

export function readFile(name: string): Uint8Array | undefined {
  return guarded(({ files }) => {
    const contents = files && find(files, name);
    return contents === undefined ? undefined : bytesOf(contents);
  }, undefined);
}
