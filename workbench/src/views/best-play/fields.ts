import type { Pair } from "../../engine/protocol";
import { work } from "../../store";

/** The fields whose names start so, by the rest of their names. */
export function fieldsUnder(prefix: string): Pair[] {
  const under = work.value.fields.filter(([name]) => name.startsWith(prefix));
  return under.map(([name, value]) => [name.slice(prefix.length), value]);
}
