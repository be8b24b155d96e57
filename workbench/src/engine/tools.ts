// What a job has at hand in the worker.
import { load, OddsmithError, type Limits, type LoadOptions, type Rules } from "oddsmith/core";
import type { Choices, Failure, Form, Progress, Source, Subject } from "./protocol";

export class MissingFile extends Error {
  constructor(readonly failure: Failure) {
    super(failure.reason);
  }
}

const baseName = (path: string) => path.replace(/^.*[\\/]/, "");

/** Files that are chosen one by one lose their folders, so a name that only one has will do. */
function find({ files }: Source, path: string) {
  const namesakes = files.filter(({ name }) => name === baseName(path));
  return (files.find(({ name }) => name === path) ?? namesakes[0])?.content;
}

/** Enough for the open file and the pinned one. */
const MOST_LOADED = 4;
const loaded = new Map<string, Rules>();

function loadOnce(source: Source): Rules {
  let missing: string | undefined;
  const files = (path: string) => find(source, path) ?? void (missing = path);
  let rules = loaded.get(source.stamp);
  try {
    rules ??= load(source.main, { ...(source.sheet as LoadOptions), files });
  } catch (error) {
    if (missing === undefined || !(error instanceof OddsmithError)) throw error;
    throw new MissingFile({ ...error.toJSON(), cure: null, missing });
  }
  loaded.delete(source.stamp);
  loaded.set(source.stamp, rules);
  for (const [stamp, old] of [...loaded].slice(0, -MOST_LOADED)) {
    loaded.delete(stamp);
    old.free();
  }
  return rules;
}

export class Tools {
  /** Remarks to show under the answer. */
  readonly notes: string[] = [];
  readonly #owned: { free(): void }[] = [];

  constructor(readonly onProgress: (progress: Progress) => void) {}

  /** The source's rules, which are read only once. */
  rules(source: Source): Rules {
    return loadOnce(source);
  }

  /** The source's files, for a question that takes `files`. */
  files(source: Source) {
    return (path: string) => find(source, path);
  }

  /** The chosen table, in its scenario and with its memory. */
  table({ source, choices }: Subject) {
    const { table, set, buffs, pin, adjust, at, since } = choices;
    return this.own(this.rules(source).table(table, { set, buffs, pin, adjust, at, since }));
  }

  /** The options that report progress, and that raise the limits which were raised. */
  limits(choices?: Choices): Limits {
    return { ...Object.fromEntries(choices?.limits ?? []), onProgress: this.onProgress };
  }

  /** Has something of the engine's freed with the job's answer. */
  own<T extends { free(): void }>(thing: T): T {
    this.#owned.push(thing);
    return thing;
  }

  free() {
    for (const thing of this.#owned.splice(0)) thing.free();
  }
}

/** Hides forms from copying, as the library's reports do. */
export function withForms<T extends object>(
  data: T,
  forms: Partial<Record<Form, () => unknown>>,
): T {
  for (const [name, value] of Object.entries(forms)) Object.defineProperty(data, name, { value });
  return data;
}
