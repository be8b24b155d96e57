import { useMemo, useState } from "preact/hooks";
import { Swatch } from "../ui/figures";
import { number, percent, type Unit } from "../ui/format";
import { colorAt, nearest, roundStep, ticks, useWidth } from "./scale";

export interface Series {
  name: string;
  /** One for each of the plot's `xs`, or null for a gap. */
  values: readonly (number | null)[];
  /** Areas are stacked. `dots` is a line that shows its points, and joins them across gaps.
   * A `band` is a line that stays in sight under others. */
  shape: "line" | "band" | "dots" | "steps" | "columns" | "area";
  color?: string;
  /** Puts a chance on an axis of its own, from 0 to 100%. */
  isOnRight?: boolean;
  /** What is read out at an index, if not the rounded value. */
  read?: (index: number) => string;
}

export interface Mark {
  at: number;
  label: string;
}

interface Props {
  label: string;
  /** In rising order. */
  xs: readonly number[];
  xLabel: string;
  xUnit?: Unit;
  yUnit?: Unit;
  series: Series[];
  /** Lines down the plot, and across it. */
  marks?: Mark[];
  levels?: Mark[];
  height?: number;
  /** Lets the vertical axis start above 0. */
  isZoomed?: boolean;
  /** Called with the index that was clicked, or chosen with Enter. */
  onPick?: (index: number) => void;
}

const MOST_DOTS = 80;
const TOP = 26;
const BOTTOM = 42;
const CHARACTER = 6.6;

const inUnit = (unit: Unit | undefined) => (unit === "percent" ? percent : number);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

function tickText(value: number, unit: Unit | undefined): string {
  const isLong = Math.abs(value) >= 1e5 && Math.abs(value) < 1e15;
  return unit !== "percent" && isLong ? compact.format(value) : inUnit(unit)(value);
}

/** Each series' upper edge, which for an area lies on those before it. */
function stacked(series: Series[]) {
  let floor: readonly (number | null)[] = [];
  return series.map(({ shape, values }) => {
    if (shape !== "area") return { below: [], tops: values };
    const below = floor;
    floor = values.map((value, at) => (value ?? 0) + (below[at] ?? 0));
    return { below, tops: floor };
  });
}

function verticalRange({ series, levels = [], isZoomed }: Props): [number, number] {
  let [low, high] = isZoomed ? [Infinity, -Infinity] : [0, 0];
  const edges = stacked(series).filter((_, at) => !series[at]?.isOnRight);
  for (const value of [...edges.flatMap(({ tops }) => tops), ...levels.map(({ at }) => at)]) {
    if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (!(high > low)) [low, high] = low <= high ? [low, low + (Math.abs(low) || 1)] : [0, 1];
  const step = roundStep((high - low) / 5);
  return [Math.floor(low / step + 1e-6) * step, Math.ceil(high / step - 1e-6) * step];
}

function layOut(props: Props, width: number) {
  const { xs, series, height = 280 } = props;
  const [low, high] = verticalRange(props);
  const yTicks = ticks(low, high, 6);
  const longest = Math.max(...yTicks.map((tick) => tickText(tick, props.yUnit).length));
  const [left, bottom] = [longest * CHARACTER + 14, height - BOTTOM];
  const right = width - (series.some(({ isOnRight }) => isOnRight) ? 44 : 16);
  const [first = 0, last = 0] = [xs[0], xs.at(-1)];
  const gap = xs.reduce((least, x, at) => Math.min(least, x - (xs[at - 1] ?? -Infinity)), Infinity);
  const pitch = Number.isFinite(gap) && gap > 0 ? gap : 1;
  const margin =
    last === first || series.some(({ shape }) => shape === "columns")
      ? Math.max(pitch * 0.6, (last - first) / 100)
      : 0;
  const [from, to] = [first - margin, last + margin];
  const x = (value: number) => left + ((value - from) / (to - from)) * (right - left);
  const y = (value: number, isOnRight = false) =>
    bottom - (isOnRight ? value : (value - low) / (high - low)) * (bottom - TOP);
  const isWhole = props.xUnit !== "percent" && xs.every(Number.isInteger);
  const xTicks = ticks(from, to, Math.max(3, (right - left) / 64), isWhole ? 1 : 0);
  const valueAt = (pixel: number) => from + ((pixel - left) / (right - left)) * (to - from);
  const column = Math.min(Math.max((x(pitch) - x(0)) * 0.82, 1.5), 56);
  return { x, y, valueAt, left, right, bottom, height, xTicks, yTicks, column };
}

type Layout = ReturnType<typeof layOut>;

function drawn({ xs, series }: Props, { x, y, column }: Layout) {
  const edges = stacked(series);
  return series.map(({ shape, isOnRight, color }, index) => {
    const { below = [], tops = [] } = edges[index] ?? {};
    const across = (at: number, shift = 0) => (x(xs[at] ?? 0) + shift).toFixed(1);
    const up = (value: number) => y(value, isOnRight).toFixed(1);
    const first = tops.findIndex((top) => top !== null);
    const pieces = tops.map((top, at) => {
      if (top === null) return "";
      if (shape === "columns") {
        return `M${across(at, -column / 2)} ${up(0)}V${up(top)}h${column.toFixed(1)}V${up(0)}z`;
      }
      if (shape === "dots" && at > first) return `L${across(at)} ${up(top)}`;
      if ((tops[at - 1] ?? null) === null) return `M${across(at)} ${up(top)}h0`;
      return shape === "steps" ? `H${across(at)}V${up(top)}` : `L${across(at)} ${up(top)}`;
    });
    const back = shape === "area" ? xs.map((_, at) => `L${across(at)} ${up(below[at] ?? 0)}`) : [];
    const path = pieces.join("") + back.reverse().join("");
    const dots =
      shape === "dots" && xs.length <= MOST_DOTS ? pieces.join("").replaceAll("L", "h0M") : "";
    return (
      <g style={{ color: color ?? colorAt(index) }}>
        <path class={shape} d={path} />
        {dots && <path class="points" d={`${dots}h0`} />}
      </g>
    );
  });
}

function Axes({ props, layout }: { props: Props; layout: Layout }) {
  const { x, y, left, right, bottom, height } = layout;
  return (
    <g class="axes">
      {layout.yTicks.map((tick) => (
        <>
          <line x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
          <text x={left - 8} y={y(tick) + 4} text-anchor="end">
            {tickText(tick, props.yUnit)}
          </text>
        </>
      ))}
      {props.series.some(({ isOnRight }) => isOnRight) &&
        [0, 0.5, 1].map((tick) => (
          <text x={right + 8} y={y(tick, true) + 4}>
            {percent(tick)}
          </text>
        ))}
      {layout.xTicks.map((tick) => (
        <text x={x(tick)} y={bottom + 18} text-anchor="middle">
          {tickText(tick, props.xUnit)}
        </text>
      ))}
      <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
        {props.xLabel}
      </text>
    </g>
  );
}

function Marks({ props, layout }: { props: Props; layout: Layout }) {
  const { x, y, left, right, bottom } = layout;
  const marks = (props.marks ?? []).filter(({ at }) => x(at) >= left - 1 && x(at) <= right + 1);
  let taken = -Infinity;
  return (
    <g class="marks">
      {marks
        .toSorted((a, b) => a.at - b.at)
        .map(({ at, label }) => {
          const half = (label.length * CHARACTER) / 2;
          const middle = Math.max(Math.min(x(at), right - half), left + half);
          const fits = middle - half > taken;
          if (fits) taken = middle + half + 4;
          return (
            <>
              <line x1={x(at)} x2={x(at)} y1={TOP - 6} y2={bottom} />
              <text x={middle} y={TOP - 12} text-anchor="middle">
                {fits && label}
              </text>
            </>
          );
        })}
      {props.levels?.map(({ at, label }) => (
        <>
          <line x1={left} x2={right} y1={y(at)} y2={y(at)} />
          <text x={right} y={y(at) + (y(at) < TOP + 16 ? 15 : -6)} text-anchor="end">
            {label}
          </text>
        </>
      ))}
    </g>
  );
}

/** A chart that reads out its values under the pointer, or at the arrow keys. */
export function Plot(props: Props) {
  const { xs, series, onPick } = props;
  const [ref, width] = useWidth<HTMLDivElement>();
  const [pointed, setPointed] = useState<number>();
  const layout = useMemo(() => layOut(props, width), [props, width]);
  const shapes = useMemo(() => drawn(props, layout), [layout]);
  const index = pointed !== undefined && pointed < xs.length ? pointed : undefined;
  const at = index === undefined ? 0 : layout.x(xs[index] ?? 0);

  function under(event: MouseEvent) {
    const pixel = event.clientX - (ref.current?.getBoundingClientRect().left ?? 0);
    return nearest(xs, layout.valueAt(pixel));
  }

  function onKeyDown(event: KeyboardEvent) {
    const stride = event.shiftKey ? Math.ceil(xs.length / 20) : 1;
    const moves: Record<string, number> = {
      ArrowLeft: (index ?? xs.length) - stride,
      ArrowRight: (index ?? -1) + stride,
      Home: 0,
      End: xs.length - 1,
    };
    const next = moves[event.key];
    if (event.key === "Enter" && index !== undefined) onPick?.(index);
    if (next === undefined) return;
    event.preventDefault();
    setPointed(Math.max(0, Math.min(next, xs.length - 1)));
  }

  function reading({ values, read, isOnRight }: Series, index: number) {
    const value = values[index] ?? null;
    if (value === null) return "–";
    return read?.(index) ?? inUnit(isOnRight ? "percent" : props.yUnit)(value);
  }

  return (
    <figure class="plot">
      <div
        ref={ref}
        class="canvas"
        style={{ height: `${layout.height}px`, cursor: onPick && "pointer" }}
        role="group"
        aria-label={props.label}
        tabIndex={0}
        onPointerMove={(event) => setPointed(under(event))}
        onPointerDown={(event) => setPointed(under(event))}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointed(undefined)}
        onBlur={() => setPointed(undefined)}
        onClick={(event) => onPick?.(under(event))}
        onKeyDown={onKeyDown}
      >
        {width > 0 && xs.length > 0 && (
          <svg width={width} height={layout.height} aria-hidden="true">
            <Axes props={props} layout={layout} />
            {shapes}
            <Marks props={props} layout={layout} />
            {index !== undefined && (
              <line class="cursor" x1={at} x2={at} y1={TOP} y2={layout.bottom} />
            )}
          </svg>
        )}
        {index !== undefined && (
          <div
            class="readout"
            role="status"
            style={at < width / 2 ? { left: `${at + 12}px` } : { right: `${width - at + 12}px` }}
          >
            <strong>
              {props.xLabel}: {inUnit(props.xUnit)(xs[index] ?? 0)}
            </strong>
            {series.map((one, place) => (
              <div>
                <Swatch color={one.color ?? colorAt(place)} />
                <span>{one.name}</span>
                <b>{reading(one, index)}</b>
              </div>
            ))}
          </div>
        )}
      </div>
      {series.length > 1 && (
        <figcaption class="legend">
          {series.map(({ name, color }, place) => (
            <span>
              <Swatch color={color ?? colorAt(place)} />
              {name}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
