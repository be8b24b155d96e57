import { remembered } from "../store/local";
import { zh } from "./zh";
import { zhGames } from "./zh-games";

const chinese = { ...zh, ...zhGames };

/** An English phrase is its own key, so one that lacks a translation does not compile. */
export type Phrase = keyof typeof chinese;

const preferred = navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";
export const language = remembered("language", ["en", "zh"], preferred);

/** A phrase in the reader's language, with each `{name}` filled in. */
export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  const text: string = language.value === "zh" ? chinese[phrase] : phrase;
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}
