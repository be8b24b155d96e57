// A map to drag, zoom and click, by pointer, fingers or keys.
import { useRef, useState } from "preact/hooks";
import { roundStep, useWidth } from "../../charts/scale";
import type { Mapped } from "./jobs";
import { t } from "../../i18n";
import { ARROWS } from "./arrows";
import { Cells } from "./Cells";
import { panned, wrapOf, zoomed, type Bounds, type Range } from "./ranges";

/** A position on the map: a coordinate for each axis. */
export type Point = bigint[];

interface Props {
  names: string[];
  ranges: Range[];
  bounds: Bounds[];
  onRanges: (ranges: Range[]) => void;
  /** The cells, with the ranges that they were found for. Those lag behind a drag. */
  map: Mapped;
  mapped: Range[];
  picked?: Point;
  onPick: (point: Point) => void;
  marks: { at: Point; isBest: boolean }[];
}

const BELOW = 22;
const LARGEST_CELL = 44;

export function outcomeWords(letter: string | undefined): string {
  const phrases = { w: "Win", l: "Loss", d: "Draw" } as const;
  return letter && letter in phrases ? t(phrases[letter as "w"]) : "";
}

/** The offsets into a range at which its coordinate is round. */
function roundOffsets({ from, length }: Range, least: number): number[] {
  const step = Math.max(1, roundStep(least));
  const first = Number(((-from % BigInt(step)) + BigInt(step)) % BigInt(step));
  return Array.from({ length: Math.ceil((length - first) / step) }, (_, at) => first + at * step);
}

/** Far out, only the last digits differ. */
const tickText = (at: bigint) => String(at).replace(/^.{3,}(.{5})$/, "…$1");

export function Plane(props: Props) {
  const { names, ranges, bounds, map, mapped, picked } = props;
  const [x = { from: 0n, length: 1 }, y] = ranges;
  const [frame, room] = useWidth<HTMLDivElement>();
  const [pointed, setPointed] = useState<Point>();
  const fingers = useRef(new Map<number, [number, number]>());
  const grip = useRef({ ranges, at: [0, 0], spread: 0, hasMoved: false });
  const wheeled = useRef(0);

  const columns = y ? x.length : wrapOf(x.length);
  const rows = y ? y.length : Math.ceil(x.length / columns);
  const side = y ?? x;
  const left =
    12 +
    7 * Math.max(...[side.from, side.from + BigInt(side.length)].map((at) => tickText(at).length));
  const tallest = Math.max(260, 0.55 * innerHeight);
  const size = Math.max(0.2, Math.min((room - left - 8) / columns, tallest / rows, LARGEST_CELL));

  function placeOf([atX = 0n, atY = 0n]: Point): [column: number, row: number] {
    const offset = Number(atX - x.from);
    if (y) return [offset, rows - 1 - Number(atY - y.from)];
    return offset < x.length ? [offset % columns, Math.floor(offset / columns)] : [0, rows];
  }

  const isInside = (point: Point) =>
    ranges.every(({ from, length }, axis) => {
      const offset = (point[axis] ?? 0n) - from;
      return offset >= 0 && offset < length;
    });

  function pointAt(event: MouseEvent): Point | undefined {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const column = Math.floor((event.clientX - box.x - left) / size);
    const row = Math.floor((event.clientY - box.y) / size);
    const point = y
      ? [x.from + BigInt(column), y.from + BigInt(rows - 1 - row)]
      : [x.from + BigInt(row * columns + column)];
    return column >= 0 && column < columns && isInside(point) ? point : undefined;
  }

  const each = (from: Range[], change: (range: Range, limit: Bounds, axis: number) => Range) =>
    from.map((range, axis) => change(range, bounds[axis] as Bounds, axis));

  /** By axis, the steps that so many cells to the right and down come to. */
  const steps = (right: number, down: number) =>
    y ? [right, -down] : [Math.round(right) + Math.round(down) * columns];

  function zoom(factor: number, about: Point | undefined, from = ranges) {
    const share = (range: Range, axis: number) =>
      about ? Number((about[axis] ?? 0n) - range.from) / range.length : 0.5;
    props.onRanges(each(from, (it, limit, axis) => zoomed(it, factor, share(it, axis), limit)));
  }

  function hold() {
    const [[ax, ay] = [0, 0], [bx, by] = [ax, ay]] = fingers.current.values();
    return { at: [ax, ay], spread: Math.hypot(ax - bx, ay - by) };
  }

  function move(event: PointerEvent) {
    if (!fingers.current.has(event.pointerId)) return setPointed(pointAt(event));
    fingers.current.set(event.pointerId, [event.clientX, event.clientY]);
    const [now, start] = [hold(), grip.current];
    const [right = 0, down = 0] = now.at.map((at, axis) => (start.at[axis] ?? 0) - at);
    start.hasMoved ||= Math.hypot(right, down) > 5 || now.spread > 0;
    if (now.spread > 0) zoom(start.spread / now.spread, undefined, start.ranges);
    else if (start.hasMoved) {
      const by = steps(right / size, down / size);
      props.onRanges(each(start.ranges, (it, limit, axis) => panned(it, by[axis] ?? 0, limit)));
    }
  }

  function release(event: PointerEvent) {
    const wasHeld = fingers.current.delete(event.pointerId);
    const point = event.type === "pointerup" && !grip.current.hasMoved && pointAt(event);
    if (wasHeld && point) props.onPick(point);
    grip.current = { ...grip.current, ranges, ...hold() };
  }

  function press(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    const here = [pointed, picked].find((it) => it && isInside(it)) ?? ranges.map((it) => it.from);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const by = steps(...arrow).map((step) => step * (event.shiftKey ? 10 : 1));
      const next = each(ranges, (_, limit, axis) =>
        panned({ from: here[axis] ?? 0n, length: 1 }, by[axis] ?? 0, limit),
      ).map(({ from }) => from);
      setPointed(next);
      if (!isInside(next)) {
        props.onRanges(each(ranges, (it, limit, axis) => panned(it, by[axis] ?? 0, limit)));
      }
    } else if (event.key === "+" || event.key === "=") zoom(1 / 1.5, here);
    else if (event.key === "-") zoom(1.5, here);
    else if (event.key === "Enter" || event.key === " ") props.onPick(here);
    else return;
    event.preventDefault();
  }

  function reading(point: Point): string {
    const [column = 0, row = 0] = point.map((at, axis) => Number(at - (mapped[axis]?.from ?? 0n)));
    const place = point.map((at, axis) => `${names[axis]} = ${at}`).join(", ");
    const found = [outcomeWords(map.outcomes[row]?.[column]), map.values?.[row]?.[column]];
    return [place, ...found.filter(Boolean)].join(" · ");
  }

  // Cells that were found for other ranges are drawn where they belong until the new ones come.
  const [first = x, second] = mapped;
  const [shiftX, shiftY] = y
    ? [
        Number(first.from - x.from),
        Number(y.from - (second?.from ?? 0n)) + rows - (second?.length ?? 1),
      ]
    : [0, 0];
  const box = (point: Point | undefined, kind: string) => {
    const [column, row] = point && isInside(point) ? placeOf(point) : [];
    return column !== undefined && <rect class={kind} x={column} y={row} width={1} height={1} />;
  };
  const across = y ? x : { from: 0n, length: columns };
  const down = y ?? { from: 0n, length: rows };

  return (
    <div class="plane" ref={frame}>
      <svg
        width={left + columns * size + 8}
        height={rows * size + BELOW}
        role="application"
        tabindex={0}
        aria-label={t("The map. Arrows move, Enter picks, and + and − zoom.")}
        onKeyDown={press}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          fingers.current.set(event.pointerId, [event.clientX, event.clientY]);
          grip.current = { ranges, ...hold(), hasMoved: fingers.current.size > 1 };
        }}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={release}
        onPointerLeave={() => setPointed(undefined)}
        onWheel={(event) => {
          // Until the map is chosen, the wheel scrolls the page.
          if (!event.ctrlKey && document.activeElement !== event.currentTarget) return;
          event.preventDefault();
          wheeled.current += event.deltaY * (event.ctrlKey ? 4 : 1);
          if (Math.abs(wheeled.current) < 40) return;
          zoom(wheeled.current > 0 ? 1.25 : 0.8, pointAt(event));
          wheeled.current = 0;
        }}
      >
        <svg
          x={left}
          width={columns * size}
          height={rows * size}
          viewBox={`0 0 ${columns} ${rows}`}
        >
          <g class="cells-of-map" transform={`translate(${shiftX} ${shiftY})`}>
            {mapped.length === ranges.length && (
              <Cells map={map} wrap={y ? undefined : columns} size={size} />
            )}
          </g>
          {size >= 7 && <path class="mesh" d={mesh(columns, rows)} />}
          {props.marks
            .filter(({ at }) => isInside(at))
            .map(({ at, isBest }) => {
              const [column, row] = placeOf(at);
              const radius = isBest ? Math.max(0.42, 3 / size) : 0.16;
              return (
                <circle
                  class={isBest ? "best" : "legal"}
                  cx={column + 0.5}
                  cy={row + 0.5}
                  r={radius}
                />
              );
            })}
          {box(picked, "picked")}
          {box(pointed, "pointed")}
        </svg>
        {roundOffsets(across, (14 + 7 * tickText(across.from + BigInt(columns)).length) / size).map(
          (at) => (
            <text
              class="tick"
              x={left + (at + 0.5) * size}
              y={rows * size + 14}
              text-anchor="middle"
            >
              {y ? tickText(x.from + BigInt(at)) : `+${at}`}
            </text>
          ),
        )}
        {roundOffsets(down, 22 / size).map((at) => (
          <text
            class="tick"
            x={left - 6}
            y={Math.max(10, ((y ? rows - 1 - at : at) + 0.5) * size + 4)}
            text-anchor="end"
          >
            {tickText(y ? y.from + BigInt(at) : x.from + BigInt(at * columns))}
          </text>
        ))}
      </svg>
      <p class="reading" aria-live="polite">
        {pointed ? reading(pointed) : t("Drag to move, and click a position to see its moves.")}
      </p>
    </div>
  );
}

function mesh(columns: number, rows: number): string {
  const lines = (count: number, line: (at: number) => string) =>
    Array.from({ length: count + 1 }, (_, at) => line(at)).join("");
  return lines(columns, (x) => `M${x} 0V${rows}`) + lines(rows, (y) => `M0 ${y}H${columns}`);
}
