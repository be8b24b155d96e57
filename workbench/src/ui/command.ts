// The command that gives the same answer as a view.
import type { Pair, Source, Subject } from "../engine/protocol";
import { exampleOf } from "../store/examples";

type Flag = string | number | bigint | boolean | null | undefined | (string | Pair)[];

/** A word for a POSIX shell. Within single quotes no character is special. */
function quoted(word: string): string {
  return /^[\p{L}\p{N}_%+,./:=@-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** `{ atLeast: "3", next: true }` is `--at-least 3 --next`. What is empty or false is left out. */
export function flags(options: object, prefix = ""): string[] {
  return Object.entries(options).flatMap(([key, value]: [string, Flag]) => {
    const flag = `--${prefix}${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === true) return [flag];
    if (value === false || value === null || value === undefined || value === "") return [];
    return (Array.isArray(value) ? value : [String(value)]).flatMap((one) => {
      const word = typeof one === "string" ? one : one.join("=");
      return word.startsWith("-") ? [`${flag}=${word}`] : [flag, word];
    });
  });
}

export function fileWord(source: Source): string {
  const example = exampleOf(source);
  if (example) return `example:${example.name}`;
  return /^(-|example:)/.test(source.main) ? `./${source.main}` : source.main;
}

function scenarioFlags({ source, choices }: Subject): string[] {
  const { table, set, buffs, pin, adjust, at, since } = choices;
  return [...flags(source.sheet), ...flags({ table, set, buff: buffs, pin, adjust, at, since })];
}

/** A duel or a plan has no main table, and its players are new. */
export function wholeFile({ source, choices }: Subject): Subject {
  return { source, choices: { ...choices, table: undefined, since: [] } };
}

/** The words of a question about a file. */
export function command(name: string, subject: Subject, options: object = {}) {
  const limits = Object.fromEntries(subject.choices.limits);
  const rest = flags({ ...options, ...limits });
  return [name, fileWord(subject.source), ...scenarioFlags(subject), ...rest];
}

export function commandLine(words: string[]): string {
  return ["oddsmith", ...words].map(quoted).join(" ");
}
