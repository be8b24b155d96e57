// Figures as people read them. Nothing is worked out here: the library's numbers are only rounded.
import type { Quantity } from "../engine/protocol";

export type Unit = "number" | "percent";

/** A bound is rounded outwards, so that it stays true. */
type Rounding = "halfExpand" | "floor" | "ceil";

const formats = new Map<string, Intl.NumberFormat>();

export function number(value: number, digits = 6, roundingMode: Rounding = "halfExpand"): string {
  if (!Number.isFinite(value)) return value < 0 ? "-∞" : "∞";
  const size = Math.abs(value);
  const isFar = size !== 0 && (size < 1e-6 || size >= 1e15);
  // The whole part is never rounded.
  const whole = size < 1 ? 1 : Math.floor(Math.log10(size)) + 1;
  const maximumSignificantDigits = isFar ? Math.min(digits, 4) : Math.max(digits, whole);
  const notation = isFar ? "scientific" : "standard";
  const key = `${maximumSignificantDigits} ${notation} ${roundingMode}`;
  let format = formats.get(key);
  if (!format) {
    format = new Intl.NumberFormat("en", { maximumSignificantDigits, notation, roundingMode });
    formats.set(key, format);
  }
  return format.format(value + 0).replace("E", "e");
}

/** Only what is certain reads as 100%. */
export function percent(chance: number, digits = 5, rounding?: Rounding): string {
  for (let kept = digits; kept <= 12; kept++) {
    const text = number(chance * 100, kept, rounding);
    if (text !== "100" || chance === 1) return `${text}%`;
  }
  return chance < 1 ? ">99.9999999999%" : "100%";
}

export function count(value: number | bigint | string | null | undefined): string {
  if (value === null || value === undefined) return "–";
  return /^\d{1,21}$/.test(String(value)) ? BigInt(value).toLocaleString("en") : String(value);
}

/** A quantity, with as many digits as its bounds prove, or else as its bounds. */
export function figure(quantity: Quantity | null | undefined, unit: Unit = "number"): string {
  if (!quantity) return "–";
  const { value, exact, decimal } = quantity;
  const { low, high } = exact === null ? quantity : { low: value, high: value };
  if (decimal) return decimal;
  if (unit === "percent" && value === 1 && exact && exact !== "1") return "≈100%";
  const show = unit === "percent" ? percent : number;
  if (high === null) return `≥ ${show(low, 3, "floor")}`;
  for (let digits = unit === "percent" ? 5 : 6; digits >= 3; digits--) {
    if (show(low, digits) === show(high, digits)) return show(value, digits);
  }
  if (high - low <= 1e-6 * Math.abs(value)) return `≈${show(Number(value.toPrecision(5)))}`;
  if (low === 0) return `≤ ${show(high, 2, "ceil")}`;
  return `${show(low, 4, "floor")} – ${show(high, 4, "ceil")}`;
}

/** Whether two quantities are known to differ. Bounds that overlap prove nothing. */
export function differ(a: Quantity, b: Quantity): boolean {
  if (a.exact !== null && b.exact !== null) return a.exact !== b.exact;
  return a.low > (b.high ?? Infinity) || b.low > (a.high ?? Infinity);
}

/** All that is known of a quantity: its fraction, or its bounds. */
export function fully({ exact, low, high }: Quantity): string {
  if (exact) return exact.length > 200 ? `${exact.slice(0, 200)}…` : exact;
  return `${low} … ${high ?? "∞"}`;
}

/** A fraction that is short enough to be read. */
export function fraction({ exact }: Quantity): string | undefined {
  return exact !== null && exact.length <= 15 ? exact : undefined;
}

/** Nothing is said of a chance whose bounds would leave the digits in doubt. */
export function oneIn({ value, low, high }: Quantity): string {
  return low > 0 && high !== null && high < 1.001 * low ? number(1 / value, 3) : "–";
}

/** The name that readers see. */
export function shown(named: { outcome: string; label?: string | null }): string {
  return named.label ?? named.outcome;
}
