// What may be typed next: the format's keys and words, and the file's own names.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { outline } from "../store/reading";
import { WORD_KEYS } from "./language";

const words = (list: string, type = "keyword"): Completion[] =>
  list.split(" ").map((label) => ({ label, type }));

const keys = (list: string): Completion[] =>
  list.split(" ").map((label) => ({ label, type: "property", apply: `${label} = ` }));

const named = (names: string[], type: string, detail?: string): Completion[] =>
  [...new Set(names)].map((label) => ({ label, type, detail, boost: 1 }));

export const MODES = ["push-off", "weights", "chain", "independent", "bag"];

const SECTIONS = words(
  "stats state buffs. tables. duel duel.actions. plan plan.actions. game game.moves.",
);
const ROW_KEYS = keys(
  "outcome chance weight then when count damage value do label family was allow",
);

/** The keys under each kind of header. The first pattern that fits counts. */
const SECTION_KEYS: [RegExp, Completion[]][] = [
  [/^tables\..*\.rows$/, ROW_KEYS],
  [/^tables\./, keys("rows mode out_of no_repeats label was allow")],
  [/^buffs\./, keys("add multiply set pin group rank")],
  [/\bactions\./, keys("when uses cooldown roll with do for")],
  [/^game\.moves\./, keys("for when do into gain")],
  [/^plan$/, keys("until minimize maximize")],
  [/^game$/, keys("state win lose draw")],
  [/^$/, keys("format include allow")],
];

const FUNCTIONS: Completion[] = [
  "if(condition, a, b)",
  "min(a, b)",
  "max(a, b)",
  "clamp(x, low, high)",
  "floor(x)",
  "ceil(x)",
  "round(x)",
  "abs(x)",
  "mod(x, divisor)",
  "pow(x, y, decimals)",
  "xor(a, b)",
  "gcd(a, b)",
  "isqrt(x)",
  "is_prime(n)",
  "uniform(low, high)",
  "chance_of(condition)",
  "since(outcome)",
  "prd(rate)",
  "refill(table)",
  "len(list)",
  "sort(list)",
  "fill(n, x)",
  ...["sum", "count", "all", "any", "least", "most"].map((loop) => `${loop}(i in 1..n: x)`),
].map((call) => {
  const [label = "", rest] = call.split("(");
  return { label, detail: `(${rest}`, type: "function", apply: `${label}(` };
});

function names() {
  const { stats = [], variables = [], tables = [], outcomes = [] } = outline.peek() ?? {};
  return {
    stats: named(
      stats.map(({ name }) => name.replace(/\[.*/, "")),
      "variable",
      "stat",
    ),
    variables: named(
      variables.map(({ name }) => name),
      "variable",
      "state",
    ),
    tables: named(
      tables.map(({ name }) => name),
      "class",
      "table",
    ),
    outcomes: named(outcomes, "text", "outcome"),
  };
}

function inString(key: string, typed: string): Completion[] {
  const { stats, variables, tables, outcomes } = names();
  if (key === "mode") return words(MODES.join(" "));
  if (key === "no_repeats") return words("roll cycle");
  if (key === "then" || key === "roll" || /refill\(\s*[^\s()]*$/.test(typed)) return tables;
  if (key === "outcome" || /(since|got)\(\s*[^\s()]*$/.test(typed)) return outcomes;
  if (WORD_KEYS.has(key)) return [];
  const own = words(`${key === "chance" ? "rest " : ""}let and or not true false`);
  return [...stats, ...variables, ...FUNCTIONS, ...own];
}

function sectionAt({ state, pos }: CompletionContext): string {
  for (let line = state.doc.lineAt(pos).number; line >= 1; line--) {
    const [, header] = /^\s*\[+\s*([\p{L}_][^\]]*?)\s*\]/u.exec(state.doc.line(line).text) ?? [];
    if (header) return header;
  }
  return "";
}

function optionsAt(context: CompletionContext, before: string): Completion[] {
  // Closed strings are blanked, so that a quote which remains is an open one.
  const bare = before.replace(/"(\\.|[^"\\])*"|'[^']*'/g, "0");
  const [, code = "", string] = /^([^"']*)(["'].*)?$/s.exec(bare) ?? [];
  if (code.includes("#")) return [];
  if (string) return inString(/([\w-]+)\s*=[^=]*$/.exec(code)?.[1] ?? "", string);
  if (/^\s*\[+\w*$/.test(code)) return SECTIONS;
  if (/\b(add|multiply|set|with)\s*=\s*\{([^}]*,)?[^=,}]*$/.test(code)) return names().stats;
  const section = sectionAt(context);
  if (/[{,]\s*\w*$/.test(code)) return section.startsWith("tables") ? ROW_KEYS : [];
  if (!/^\s*\w*$/.test(code)) return [];
  return SECTION_KEYS.find(([header]) => header.test(section))?.[1] ?? [];
}

export function complete(context: CompletionContext): CompletionResult | null {
  const before = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, context.pos);
  const [word = ""] = /[\p{L}\p{N}_]*$/u.exec(before.slice(-100)) ?? [];
  if (/^\d/.test(word) || (word === "" && !context.explicit)) return null;
  return { from: context.pos - word.length, options: optionsAt(context, before) };
}
