// The stretch of each axis that a map shows. Coordinates may be far past 2^53.

export interface Range {
  from: bigint;
  length: number;
}

/** What a range may be. */
export interface Bounds {
  least: bigint;
  longest: number;
}

function whole(text: string): bigint | undefined {
  const [, digits, power = "0"] =
    /^(-?\d+)(?:e(\d{1,3}))?$/i.exec(text.replace(/[\s_]/g, "")) ?? [];
  return digits === undefined ? undefined : BigInt(digits) * 10n ** BigInt(power);
}

/** Reads `0..39`, or a lone start such as `1e18`, which gets the `usual` length. */
export function readRange(text: string, usual: number): Range | undefined {
  const [first = "", last, ...more] = text.split("..");
  const from = whole(first);
  if (from === undefined || more.length > 0) return undefined;
  if (last === undefined) return { from, length: usual };
  const to = whole(last);
  return to === undefined || to < from ? undefined : { from, length: Number(to - from) + 1 };
}

export const lastOf = ({ from, length }: Range) => from + BigInt(length - 1);

export const rangeText = (range: Range) => `${range.from}..${lastOf(range)}`;

export function panned({ from, length }: Range, by: number, { least }: Bounds): Range {
  const moved = from + BigInt(Math.round(by));
  return { from: moved < least ? least : moved, length };
}

/** A longer or a shorter range, in which the point at `share` of the way along stays where it is. */
export function zoomed(range: Range, factor: number, share: number, bounds: Bounds): Range {
  const wanted = (factor > 1 ? Math.ceil : Math.floor)(range.length * factor);
  const length = Math.min(Math.max(wanted, Math.min(4, range.length)), bounds.longest);
  return panned({ ...range, length }, (range.length - length) * share, bounds);
}

/** How many cells of a map with one axis go in a row: a round number, so that periods show. */
export function wrapOf(length: number): number {
  const wraps = [10, 20, 40, 60, 100, 200, 300];
  return Math.min(length, wraps.find((wrap) => wrap * wrap >= 2 * length) ?? 400);
}
