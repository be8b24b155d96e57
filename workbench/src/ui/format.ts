// Figures as people read them. Nothing is worked out here: the library's numbers are only rounded.
import type { Quantity } from "../engine/protocol";

export type Unit = "number" | "percent";

const formats = new Map<number, Intl.NumberFormat>();

function significant(value: number, digits: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-6 || size >= 1e15)) {
    return value.toExponential(Math.min(digits, 4) - 1).replace(/\.?0*e\+?/, "e");
  }
  // The whole part is never rounded.
  const kept = Math.max(digits, size < 1 ? 1 : Math.floor(Math.log10(size)) + 1);
  let format = formats.get(kept);
  if (!format) {
    formats.set(kept, (format = new Intl.NumberFormat("en", { maximumSignificantDigits: kept })));
  }
  return format.format(value + 0);
}

export function number(value: number, digits = 6): string {
  return Number.isFinite(value) ? significant(value, digits) : "∞";
}

/** Only what is certain reads as 100%. */
export function percent(chance: number, digits = 5): string {
  for (let kept = digits; kept <= 12; kept++) {
    const text = number(chance * 100, kept);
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
  if (high === null) return `≥ ${show(low, 3)}`;
  for (let digits = unit === "percent" ? 5 : 6; digits >= 3; digits--) {
    if (show(low, digits) === show(high, digits)) return show(value, digits);
  }
  if (high - low <= 1e-6 * Math.abs(value)) return `≈${show(Number(value.toPrecision(5)))}`;
  return low === 0 ? `< ${show(high, 2)}` : `${show(low, 4)} – ${show(high, 4)}`;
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

export function oneIn({ value }: Quantity): string {
  return value > 0 ? number(1 / value, 3) : "–";
}

/** The name that readers see. */
export function shown(named: { outcome: string; label?: string | null }): string {
  return named.label ?? named.outcome;
}
