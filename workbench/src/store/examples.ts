import type { Pair, Source } from "../engine/protocol";
import { contentOf, newSource, newWork, type Work } from "./work";

export interface Example {
  name: string;
  text: string;
  about: string;
  kind: "tables" | "duel" | "plan" | "game";
}

const texts = import.meta.glob<string>("../../../examples/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const examples: Example[] = Object.entries(texts).map(([path, text]) => ({
  name: path.replace(/^.*\/|\.toml$/g, ""),
  text,
  about: /^# (.*)/.exec(text)?.[1] ?? "",
  kind: (/^\[(duel|plan|game)\b/m.exec(text)?.[1] ?? "tables") as Example["kind"],
}));

/** An example's comments suggest commands. The first of each kind fills in its view's fields. */
function suggestedFields(text: string): Pair[] {
  const fields: Pair[] = [];
  const seen = new Set<string>();
  for (const [, command = "", flags = ""] of text.matchAll(/^#\s+oddsmith (\w+) (.*)/gm)) {
    if (seen.has(command)) continue;
    seen.add(command);
    for (const [, flag, quoted, bare] of flags.matchAll(/--([\w-]+) (?:"([^"]*)"|([^\s-]\S*))/g)) {
      fields.push([`${command}.${flag}`, quoted ?? bare ?? ""]);
    }
  }
  return fields;
}

export function workOf({ name, text }: Example): Work {
  const source = newSource(`${name}.toml`, [{ name: `${name}.toml`, content: text }]);
  return newWork(source, { fields: suggestedFields(text) });
}

/** The example that a source is, if it has not been edited. */
export function exampleOf(source: Source): Example | undefined {
  const example = examples.find(({ name }) => `${name}.toml` === source.main);
  return source.files.length === 1 && example?.text === contentOf(source) ? example : undefined;
}
