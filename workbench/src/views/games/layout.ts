// How a part of a position is drawn, and where on it each move is clicked. The moves are the solver's.
import type { Move, Part } from "./jobs";

const MOST_SQUARES = 32;
const MOST_STONES = 120;
const MOST_ROWS = 24;
const MOST_CELLS = 400;

/** A stretch of a part's numbers. */
export interface Span {
  name: string;
  start: number;
  length: number;
}

export type Shape =
  | { kind: "board"; width: number; height: number }
  | ({ kind: "heaps" | "rows" } & Span)
  | ({ kind: "grid"; columns: number } & Span)
  | ({ kind: "numbers" } & Span);

export const numbersIn = (at: Part["at"], { start, length }: Span) =>
  at.slice(start, start + length).map(Number);

const fitsRows = (sizes: number[]) =>
  sizes.length <= MOST_ROWS && sizes.every((size) => size >= 0 && size <= MOST_STONES);

function boardShape(part: Part, moves: Move[], edges: number[]): Shape[] {
  const squares = [part.at, ...moves.flatMap((move) => move.to)];
  const [width = 0, height = 0] = [0, 1].map((axis) => {
    const edge = edges[axis] ?? Infinity;
    const reach = Math.max(...squares.map((square) => Number(square[axis]) + 1));
    return edge <= MOST_SQUARES ? edge : Math.max(reach, 4);
  });
  if (Math.max(width, height) <= MOST_SQUARES) return [{ kind: "board", width, height }];
  return ["x", "y"].map((name, start) => ({ kind: "numbers", name, start, length: 1 }));
}

/** A list that stands for a rectangle has a stat that gives its width. */
function statedColumns(part: Part, length: number): number | undefined {
  const stat = (names: RegExp) => Number(part.stats.find(({ name }) => names.test(name))?.value);
  const [columns, rows] = [stat(/^(columns|cols|width|w)$/), stat(/^(rows|height|h)$/)];
  return columns > 1 && (rows ? columns * rows === length : length % columns === 0)
    ? columns
    : undefined;
}

function variableShape(part: Part, moves: Move[], span: Span, isList: boolean): Shape {
  const now = numbersIn(part.at, span);
  const afters = moves.flatMap((move) => move.to).map((at) => numbersIn(at, span));
  const isPlain = moves.every((move) => move.to.length === 1) && fitsRows(now);
  const shrinks = afters.every((after) => after.every((size, at) => size <= (now[at] ?? 0)));
  if (!isList) {
    // A number is a heap if each move leaves less of it, and no two leave the same.
    const left = new Set([...afters, now].map(String));
    const isHeap = isPlain && shrinks && span.start === 0 && left.size === moves.length + 1;
    return { kind: isHeap && moves.length > 1 ? "rows" : "numbers", ...span };
  }
  const columns = statedColumns(part, span.length);
  const isHigh = now.some((size) => size > (moves.length > 0 ? 1 : 2));
  if (!columns && isPlain && shrinks && isHigh) return { kind: "rows", ...span };
  if (span.length > MOST_CELLS) return { kind: "numbers", ...span };
  const side = Math.sqrt(span.length);
  const square = side >= 3 && Number.isInteger(side) ? side : undefined;
  return { kind: "grid", columns: columns ?? square ?? Math.min(span.length, 16), ...span };
}

export function shapesOf(part: Part, moves: Move[], edges: number[]): Shape[] {
  if (part.kind === "piece") return boardShape(part, moves, edges);
  if (part.kind === "heaps") {
    const span = { name: "", start: 0, length: part.at.length };
    return [{ kind: fitsRows(part.at.map(Number)) ? "heaps" : "numbers", ...span }];
  }
  let start = 0;
  // Whose turn it is needs no drawing.
  const variables = part.variables.filter(({ name }) => name !== "side");
  return variables.map(({ name, isList, values }) => {
    const span = { name, start, length: values.length };
    start += values.length;
    return variableShape(part, moves, span, isList);
  });
}

/** A drawing keeps its form through a game, unless the position outgrows it. */
export function steadied(now: Shape[], before: Shape[] | undefined, part: Part): Shape[] {
  return now.map((shape, at) => {
    const old = before?.[at];
    if (shape.kind === "board" && old?.kind === "board") {
      const [width, height] = [
        Math.max(shape.width, old.width),
        Math.max(shape.height, old.height),
      ];
      return { ...shape, width, height };
    }
    if (part.kind !== "file" || !old || old.kind === "board" || shape.kind === "board")
      return shape;
    const isSame = old.start === shape.start && old.length === shape.length;
    return isSame && (old.kind !== "rows" || fitsRows(numbersIn(part.at, old))) ? old : shape;
  });
}

/** A move as it lies on a drawing: the cell that makes it, and the cells that it changes. */
export interface Spot {
  move: Move;
  cell: string;
  changes: string[];
}

const stones = (row: number, from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from) }, (_, at) => `${row},${from + at}`);

/** A heap's move is made at the first stone that it takes, from either end if moves can split. */
function heapSpots(part: Part, moves: Move[]): Spot[] {
  const now = part.at.map(Number);
  const splits = moves.some((move) => (move.to[0]?.length ?? 0) > now.length);
  return moves.flatMap((move) => {
    const after = (move.to[0] ?? []).map(Number);
    const row = now.findIndex((size, at) => size !== after[at]);
    const [left = 0, right = 0] = after.slice(row, row + 1 + after.length - now.length);
    const taken = (now[row] ?? 0) - left - right;
    return (splits && left !== right ? [left, right] : [left]).map((first) => ({
      move,
      cell: `${row},${first}`,
      changes: stones(row, first, first + taken),
    }));
  });
}

export function spotsOn(shape: Shape, part: Part, moves: Move[]): Spot[] {
  if (shape.kind === "numbers") return [];
  if (shape.kind === "heaps") return heapSpots(part, moves);
  if (shape.kind === "board") {
    return moves.map((move) => ({ move, cell: String(move.to[0]), changes: [] }));
  }
  const now = numbersIn(part.at, shape);
  return moves.flatMap((move) => {
    const changes = numbersIn(move.to[0] ?? [], shape).flatMap((value, at) => {
      if (shape.kind === "rows") return stones(at, value, now[at] ?? 0);
      return value === now[at] ? [] : [String(at)];
    });
    return changes[0] && move.to.length === 1 ? [{ move, cell: changes[0], changes }] : [];
  });
}
