// What a game's map runs over.
import type { Part } from "./jobs";
import { t } from "../../i18n";
import { field, work } from "../../store";
import { lastOf, rangeText, readRange, type Bounds, type Range } from "./ranges";

export interface Axis {
  name: string;
  /** As it is typed. */
  text: string;
  setText: (text: string) => void;
  range?: Range;
  /** Why there is no range. */
  fault?: string;
  bounds: Bounds;
}

const isWhole = (text: string) => /^-?\d{1,15}$/.test(text);

/** The variables and the stats of a game from a file that are whole numbers, with their values. */
export function numbersOf({
  variables,
  stats,
}: Part): { name: string; value: number; isStat: boolean }[] {
  const own = variables.filter(({ isList, name }) => !isList && name !== "side");
  const others = stats.filter(({ name, value }) => !name.endsWith("]") && isWhole(value));
  return [
    ...own.map(({ name, values }) => ({ name, value: values[0] ?? 0, isStat: false })),
    ...others.map(({ name, value }) => ({ name, value: Number(value), isStat: true })),
  ];
}

/** The ranges that an example's own comment maps it over. */
function suggested(): [name: string, range: string][] {
  const fields = work.value.fields.filter(([name]) => name === "map.over");
  return fields.map(([, over]) => over.split("=") as [string, string]);
}

/** The names of the two axes of a game from a file, of which the second may be empty. */
export function chosenNames(part: Part) {
  const known = numbersOf(part);
  const hinted = suggested().map(([name]) => name);
  const usual =
    hinted.length > 0
      ? hinted
      : known.filter((it, at) => at === 0 || known[0]?.isStat).map(({ name }) => name);
  return ["across", "up"].map((way, at) => {
    const [name, set] = field(`map.${part.game}.${way}`, usual[at] ?? "");
    const isKnown = known.some((it) => it.name === name);
    return { name: isKnown ? name : at === 0 ? (known[0]?.name ?? "") : "", set };
  });
}

function usualRange(part: Part, name: string, index: number, isNarrow: boolean): Range {
  if (part.kind === "file") {
    const { value = 0, isStat } = numbersOf(part).find((it) => it.name === name) ?? {};
    // A stat is often a size, with which the search grows very fast.
    const from = Math.min(value, isStat ? 1 : 0);
    const own = {
      from: BigInt(from),
      length: Math.min(Math.max(value - from + 1, isStat ? 1 : 10), 60),
    };
    const hint = readRange(suggested().find(([it]) => it === name)?.[1] ?? "", 1);
    return hint ? { ...hint, length: Math.min(hint.length, 200) } : own;
  }
  const length = part.kind === "heaps" ? 120 : isNarrow ? 16 : index === 0 ? 32 : 22;
  const at = BigInt(part.at[index] ?? 0);
  const half = BigInt(length >> 1);
  return { from: at >= length ? at - half : 0n, length };
}

export function axesOf(part: Part, hasValues: boolean): Axis[] {
  const own = part.kind === "piece" ? ["x", "y"] : ["heap"];
  const chosen = part.kind === "file" ? chosenNames(part).map(({ name }) => name) : own;
  const names = [...new Set(chosen)].filter(Boolean);
  const isCostly = hasValues || part.kind === "file";
  const longest = names.length === 1 ? 20_000 : isCostly ? 160 : 400;
  return names.map((name, index) => {
    const usual = usualRange(part, name, index, innerWidth < 600);
    const [text, setText] = field(`map.${part.game}.range.${name}`, rangeText(usual));
    const read = readRange(text, usual.length);
    const range = read && { ...read, length: Math.min(read.length, longest) };
    const start = part.kind === "file" ? usual.from : 0n;
    const least = range && range.from < start ? range.from : start;
    const isLegal =
      range && (part.kind === "file" ? isWhole(String(lastOf(range))) : range.from >= 0);
    const fault = isLegal ? undefined : t("Write the range of {name} as 0..39.", { name });
    return {
      name,
      text,
      setText,
      range: isLegal ? range : undefined,
      fault,
      bounds: { least, longest },
    };
  });
}
