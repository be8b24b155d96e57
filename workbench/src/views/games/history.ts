// The moves so far. They are kept in a field, so a game outlasts a reload and goes into links.
import { field } from "../../store";

export interface Made {
  name: string;
  gain: string;
  /** Where it led. */
  position: string;
}

function isMade(value: unknown): value is Made {
  const { name, gain, position } = Object(value) as Record<string, unknown>;
  const isGain = typeof gain === "string" && /^-?\d+(\/[1-9]\d*)?$/.test(gain);
  return isGain && typeof name === "string" && typeof position === "string";
}

/** The moves of the game that `key` stands for, and their setter. Any other game has none. */
export function history(key: string): [Made[], (moves: Made[]) => void] {
  const [text, setText] = field("games.moves", "[]");
  const set = (moves: Made[]) => {
    const kept = moves.map(({ name, gain, position }) => ({ name, gain, position }));
    setText(JSON.stringify([key, ...kept]));
  };
  try {
    const [kept, ...moves] = JSON.parse(text) as unknown[];
    return [kept === key && moves.every(isMade) ? moves : [], set];
  } catch {
    return [[], set];
  }
}

/** The sum of some gains, which are fractions, as its numerator and denominator. */
export function total(moves: Made[]): [bigint, bigint] {
  let [top, bottom] = [0n, 1n];
  for (const { gain } of moves) {
    const [over = 0n, under = 1n] = gain.split("/").map(BigInt);
    [top, bottom] = [top * under + over * bottom, bottom * under];
  }
  let [common, rest] = [bottom, top < 0n ? -top : top];
  while (rest > 0n) [common, rest] = [rest, common % rest];
  return [top / common, bottom / common];
}
