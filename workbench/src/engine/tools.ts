// What a job has at hand in the worker.
import { load, OddsmithError, type Limits, type LoadOptions, type Rules } from "oddsmith/core";
import { baseName, contentOf } from "../store/work";
import type { Choices, Failure, Form, Progress, Source, Subject } from "./protocol";

export class MissingFile extends Error {
  constructor(readonly failure: Failure) {
    super(failure.reason);
  }
}

/** Files that are chosen one by one lose their folders, so the first of that name will do. */
function find(source: Source, path: string) {
  return contentOf(source, path) ?? contentOf(source, baseName(path));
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

/** The choices that a duel or a plan takes too, as the library's options. */
export function scenarioOf({ set, buffs, pin, adjust, at }: Choices) {
  return { set, buffs, pin, adjust, at };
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
    const { table, since } = choices;
    return this.own(this.rules(source).table(table, { ...scenarioOf(choices), since }));
  }

  /** The options that report progress, and that raise the limits which were raised. */
  limits(choices?: Pick<Choices, "limits">): Limits {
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
