import { useLayoutEffect, useRef, useState } from "preact/hooks";

const COLORS = 10;

/** The colour of the series, or the outcome, in this place. */
export const colorAt = (index: number) => `var(--series-${index % COLORS})`;

export const NOTHING_COLOR = "var(--series-none)";

/** The least of 1, 2 or 5 times a power of ten that is `rough` or more. */
export function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough * (1 - 1e-9)) ?? 10);
}

/** At most about `most` round values from `low` to `high`. */
export function ticks(low: number, high: number, most: number, leastStep = 0): number[] {
  const step = Math.max(roundStep((high - low) / most), leastStep);
  if (!(step > 0) || !Number.isFinite(step)) return [low];
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.min(Math.floor(high / step + 1e-9) - first + 1, most + 2);
  return Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}

/** The index of the value nearest to `target`, among values that rise. */
export function nearest(values: readonly number[], target: number): number {
  let [low, high] = [0, values.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((values[middle] ?? 0) < target) low = middle;
    else high = middle;
  }
  return target - (values[low] ?? 0) <= (values[high] ?? 0) - target ? low : high;
}

/** An element's width, so that a chart is drawn in pixels and its type keeps its size. */
export function useWidth<T extends HTMLElement>() {
  const ref = useRef<T>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}
