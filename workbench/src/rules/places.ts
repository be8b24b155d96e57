import type { Place } from "../engine/protocol";

/** Turns the library's places, which count code points, into offsets in `text`. */
export function spansIn(text: string) {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);

  function offset(line: number, column: number): number {
    let at = starts[line - 1] ?? text.length;
    for (let passed = 1; passed < column && at < text.length && text[at] !== "\n"; passed++) {
      at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    }
    return at;
  }

  /** A place without an end runs to the end of its line. */
  return ({ line = 1, column = 1, endLine, endColumn }: Place) => {
    const from = offset(line, column);
    return { from, to: Math.max(from, offset(endLine ?? line, endColumn ?? Infinity)) };
  };
}
