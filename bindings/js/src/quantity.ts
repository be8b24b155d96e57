/** A quantity as the command's JSON has it. */
export interface QuantityJson {
  value: number;
  exact?: string;
  low?: number;
  high?: number | null;
  decimal?: string;
}

/** Whether a fraction is plainly one that a float holds. */
function isFloat(fraction: string): boolean {
  const [above = "", below = "1"] = fraction.split("/");
  return Number.isSafeInteger(Number(above)) && below.length < 16 && 2 ** 52 % Number(below) === 0;
}

/** An exact fraction, or true bounds. In arithmetic it is its nearest float. */
export class Quantity {
  /** The nearest float. */
  readonly value: number;
  /** The fraction, such as `"1/4"`, or null where there are only bounds. */
  readonly exact: string | null;
  /** A true lower bound. */
  readonly low: number;
  /** A true upper bound, or null if none is known. */
  readonly high: number | null;
  /** Its digits, such as `"1e-99999"`, where a float cannot hold it. */
  readonly decimal: string | null;

  /** @internal */
  constructor({ value, exact, low, high, decimal }: QuantityJson) {
    const margin = exact === undefined || isFloat(exact) ? 0 : Math.abs(value) * Number.EPSILON + Number.MIN_VALUE;
    this.value = value;
    this.exact = exact ?? null;
    this.low = low ?? value - margin;
    this.high = high === undefined ? value + margin : high;
    this.decimal = decimal ?? null;
  }

  get numerator(): bigint | null {
    return this.exact === null ? null : BigInt(this.exact.split("/")[0] ?? "");
  }

  get denominator(): bigint | null {
    return this.exact === null ? null : BigInt(this.exact.split("/")[1] ?? "1");
  }

  valueOf(): number {
    return this.value;
  }

  toString(): string {
    return this.exact ?? this.decimal ?? String(this.value);
  }
}
