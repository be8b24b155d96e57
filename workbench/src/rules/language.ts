// Highlighting for TOML whose strings hold formulas.
import {
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
  type StringStream,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";

/** The keys whose strings are names or words, and not formulas. */
export const WORD_KEYS = new Set(
  "outcome then label mode family group was allow no_repeats include file sheet layout encoding roll buffs".split(
    " ",
  ),
);

interface State {
  /** What closes the string that is open. */
  quote?: string;
  key: string;
  depth: number;
}

const NUMBER = /^(\d*d[\d%F]\w*|\d[\d_]*(\.\d+)?(e[+-]?\d+)?[%‰]?)/;
const KEYWORD = /^(rest|let|in|for|and|or|not|true|false)\b/;
const NAME = /^[\p{L}_][\p{L}\p{N}_]*/u;

function inString(stream: StringStream, state: State, quote: string): string {
  if (stream.match(quote)) {
    state.quote = undefined;
    return WORD_KEYS.has(state.key) ? "string" : "punctuation";
  }
  if (quote.startsWith('"') && stream.match(/^\\./)) return "string";
  if (WORD_KEYS.has(state.key)) return (stream.match(/^[^"'\\]+/) ?? stream.next(), "string");
  if (stream.match(NUMBER)) return "number";
  if (stream.match(KEYWORD)) return "keyword";
  if (stream.match(NAME)) return stream.peek() === "(" ? "keyword" : "variableName";
  stream.next();
  return "operator";
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol() && state.quote?.length === 1) state.quote = undefined;
  if (state.quote) return inString(stream, state, state.quote);
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  const isFirst = stream.string.slice(0, stream.pos).trim() === "";
  if (isFirst && state.depth === 0 && stream.match(/^\[[^#]*\]/)) return "heading";
  if (stream.match(/^([\p{L}\p{N}_.-]+|"[^"]*")(?=\s*=)/u)) {
    state.key = stream.current();
    return "propertyName";
  }
  if (stream.match(/^("""|'''|"|')/)) {
    state.quote = stream.current();
    return WORD_KEYS.has(state.key) ? "string" : "punctuation";
  }
  if (stream.match(NUMBER)) return "number";
  if (stream.match(KEYWORD)) return "keyword";
  const mark = stream.next();
  if (mark === "[" || mark === "{") state.depth++;
  if (mark === "]" || mark === "}") state.depth = Math.max(state.depth - 1, 0);
  return "punctuation";
}

export const rulesLanguage = [
  StreamLanguage.define<State>({
    startState: () => ({ key: "", depth: 0 }),
    token,
    languageData: { commentTokens: { line: "#" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, class: "code-comment" },
      { tag: tags.heading, class: "code-heading" },
      { tag: tags.propertyName, class: "code-key" },
      { tag: tags.string, class: "code-name" },
      { tag: tags.number, class: "code-number" },
      { tag: tags.keyword, class: "code-keyword" },
      { tag: tags.punctuation, class: "code-mark" },
    ]),
  ),
];
