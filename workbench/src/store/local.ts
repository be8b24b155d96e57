// Small settings. A browser may forbid storage.
import { effect, signal, type Signal } from "@preact/signals";

type Area = "localStorage" | "sessionStorage";

export function readSetting(name: string, area: Area = "localStorage"): string | null {
  try {
    return window[area].getItem(`oddsmith.${name}`);
  } catch {
    return null;
  }
}

export function writeSetting(name: string, value: string | null, area: Area = "localStorage") {
  try {
    if (value === null) window[area].removeItem(`oddsmith.${name}`);
    else window[area].setItem(`oddsmith.${name}`, value);
  } catch {
    // The setting then lasts as long as the page.
  }
}

/** One of `options`, which is kept once the reader has changed it. */
export function remembered<const T extends string>(
  name: string,
  options: T[],
  fallback: NoInfer<T>,
): Signal<T> {
  const kept = options.find((option) => option === readSetting(name));
  const setting = signal(kept ?? fallback);
  effect(() => void writeSetting(name, setting.value === fallback ? null : setting.value));
  return setting;
}
