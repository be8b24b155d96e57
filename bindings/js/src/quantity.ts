/** A quantity as the command's JSON has it. */
export interface QuantityJson {
  value: number;
  exact?: string;
  low?: number;
  high?: number | null;
  decimal?: string;
}

/** An exact fraction, or true bounds. In arithmetic it is its nearest float. */
export class Quantity {
  /** The nearest float. */
  readonly value: number;
  /** The fraction, such as `"1/4"`, or null where there are only bounds. */
  readonly exact: string | null;
  /** A lower bound. For a fraction, both bounds are its nearest float. */
  readonly low: number;
  /** An upper bound, or null if none is known. */
  readonly high: number | null;
  /** Its digits, such as `"1e-99999"`, where a float cannot hold it. */
  readonly decimal: string | null;

  /** @internal */
  constructor({ value, exact, low = value, high = value, decimal }: QuantityJson) {
    this.value = value;
    this.exact = exact ?? null;
    this.low = low;
    this.high = high;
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
