// How far a slider goes. A file gives a stat no range, so one is guessed, and typing widens it.
import { roundStep } from "../charts/scale";

export interface Range {
  from: number;
  to: number;
  step: number;
}

/** The number that plain text such as `35%` or `1/8` stands for, or NaN for a formula. */
export function plainNumber(text: string): number {
  const [, digits, unit, below] =
    /^\s*(-?[\d.]+(?:e-?\d+)?)\s*(?:([%‰])|\/\s*(\d+))?\s*$/.exec(text) ?? [];
  return Number(digits) / (below ? Number(below) : unit === "%" ? 100 : unit ? 1000 : 1);
}

export function written(value: number, isPercent: boolean): string {
  const short = Number((isPercent ? value * 100 : value).toPrecision(12));
  return isPercent ? `${short}%` : String(short);
}

export function rangeAround(base: number, isPercent: boolean, reach = 0): Range {
  const size = Math.abs(base);
  const isWhole = !isPercent && Number.isInteger(base);
  let to = isWhole ? roundStep(Math.max(size * 1.5, 10)) : size === 0 ? 1 : roundStep(size * 4);
  if (!isWhole && size <= 1 && to >= 0.5) to = 1;
  if (Math.abs(reach) > to) to = roundStep(Math.abs(reach));
  const step = 10 ** Math.floor(Math.log10(to / 100) + 1e-9);
  return { from: base < 0 || reach < 0 ? -to : 0, to, step: isWhole ? Math.max(step, 1) : step };
}
