// What needs no browser: figures as text, and the engine as text.
import { expect, test } from "@playwright/test";
import { fromBase85, toBase85 } from "../src/engine/base85";
import { differ, figure, oneIn } from "../src/ui/format";

const between = (low: number, high: number | null) => {
  return { value: (low + (high ?? low)) / 2, exact: null, low, high, decimal: null };
};

test("a figure shows only the digits that its bounds prove, and else true bounds", () => {
  expect(figure(between(0.12341, 0.12344), "percent")).toBe("12.34%");
  expect(figure(between(0.123456, 0.234541), "percent")).toBe("12.34% – 23.46%");
  expect(figure(between(0, 0.01441), "percent")).toBe("≤ 1.5%");
  expect(figure(between(1.999, null))).toBe("≥ 1.99");
  expect(figure(between(4.55169e31, 4.55169e31))).toBe("4.552e31");
  expect(
    figure({ ...between(1, 1), exact: "99999999999999999/100000000000000000" }, "percent"),
  ).toBe("≈100%");
  expect([oneIn(between(0.1, 0.2)), oneIn(between(0.25, 0.25))]).toEqual(["–", "4"]);
  expect([differ(between(1, 3), between(2, 4)), differ(between(1, 2), between(3, 4))]).toEqual([
    false,
    true,
  ]);
});

test("bytes of any length come back from base 85", () => {
  for (let length = 0; length < 10; length++) {
    const bytes = Uint8Array.from({ length }, (_, at) => 255 - 37 * Math.max(0, at - 3));
    expect(fromBase85(toBase85(bytes))).toEqual(bytes);
  }
});
