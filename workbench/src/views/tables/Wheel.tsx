import type { Wheel as Shares } from "oddsmith/unstable";
import { useState } from "preact/hooks";
import type { Quantity } from "../../engine/protocol";
import { t } from "../../i18n";
import { table } from "../../store/reading";
import { figure } from "../../ui/format";
import { colorOf } from "./colors";

const CENTER = 130;
const RING = { inner: 66, outer: 106 };
const RIM = { inner: 111, outer: 117 };
const SPILL = { inner: 120, outer: 126 };
const BEFORE = { inner: 54, outer: 61 };
const MOST_RINGS = 8;

/** Thinner slices could not be seen, and a table may have a million. */
const THINNEST = 1e-4;

/** A part of a ring, in turns clockwise from the top. */
function sector(from: number, to: number, { inner, outer }: typeof RING): string {
  const end = Math.min(to, from + 0.99999);
  const point = (turn: number, radius: number) => {
    const angle = turn * 2 * Math.PI;
    return `${CENTER + radius * Math.sin(angle)} ${CENTER - radius * Math.cos(angle)}`;
  };
  const arc = (radius: number, sweep: number) =>
    `A${radius} ${radius} 0 ${end - from > 0.5 ? 1 : 0} ${sweep}`;
  const [out, back] = [
    `${arc(outer, 1)} ${point(end, outer)}`,
    `${arc(inner, 0)} ${point(from, inner)}`,
  ];
  return `M${point(from, outer)}${out}L${point(end, inner)}${back}z`;
}

interface Slice {
  name: string;
  color: string;
  asked: Quantity | null;
  unadjusted: Quantity;
  chance: Quantity;
}

function slicesOf({ rows, nothing }: Shares): Slice[] {
  const slices = rows.map((row) => ({
    ...row,
    name: row.label ?? row.outcome ?? (row.rolls ? `→ ${row.rolls}` : t("nothing")),
    color: colorOf(row.outcome ?? row.rolls),
  }));
  if (!nothing) return slices;
  return [...slices, { ...nothing, asked: null, name: t("nothing"), color: colorOf(null) }];
}

/** The slices end to end, each as long as `length` says. */
function laid(slices: Slice[], length: (slice: Slice) => number) {
  let to = 0;
  const all = slices.map((slice, index) => ({ slice, index, from: to, to: (to += length(slice)) }));
  return all.filter(({ from, to }) => to - from >= THINNEST);
}

/**
 * The round table. Outside it runs what the rows ask for, whose second lap is what is pushed off.
 * Inside it runs the table as it was before pins and adjustments.
 */
export function Wheel({ wheel, caption }: { wheel: Shares; caption?: string }) {
  const [pointed, setPointed] = useState<number>();
  const slices = slicesOf(wheel);
  const asks = wheel.mode === "push-off" ? laid(slices, ({ asked }) => asked?.value ?? 0) : [];
  const askedInAll = asks.at(-1)?.to ?? 0;
  const isPushed = askedInAll > 1 + 1e-9;
  const isAdjusted = slices.some(({ chance, unadjusted }) => chance.value !== unadjusted.value);
  const read = slices[pointed ?? 0] ?? slices[0];

  const piece = ({ slice, index, from, to }: ReturnType<typeof laid>[number], ring = RING) => (
    <path
      d={sector(from, to, ring)}
      class={to - from < 0.004 ? "thin" : undefined}
      style={{ fill: slice.color, opacity: pointed === undefined || pointed === index ? 1 : 0.35 }}
      onPointerEnter={() => setPointed(index)}
    />
  );

  // Where every row has a draw of its own, each has a ring of its own.
  const rings = slices.slice(0, MOST_RINGS).map((slice, index, { length }) => {
    const width = Math.min(64 / length, 22);
    const ring = { outer: 126 - index * width, inner: 129 - (index + 1) * width };
    return (
      <>
        <path class="track" d={sector(0, 1, ring)} onPointerEnter={() => setPointed(index)} />
        {piece({ slice, index, from: 0, to: slice.chance.value }, ring)}
      </>
    );
  });

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: slices.length - 1 }[event.key];
    if (step) setPointed(pointed === undefined ? 0 : (pointed + step) % slices.length);
  }

  if (!read) return null;
  return (
    <figure class="wheel">
      <div
        role="group"
        aria-label={t("The round table")}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={() => setPointed(undefined)}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointed(undefined)}
      >
        <svg viewBox="0 0 260 260" aria-hidden="true">
          {wheel.nothing
            ? laid(slices, ({ chance }) => chance.value).map((one) => piece(one))
            : rings}
          {isPushed && (
            <>
              {asks.map((one) => one.from < 1 && piece({ ...one, to: Math.min(one.to, 1) }, RIM))}
              <g class="spill">
                {asks.map((one) => {
                  const [from, to] = [Math.max(one.from, 1), Math.min(one.to, 2)];
                  return to > from && piece({ ...one, from, to }, SPILL);
                })}
              </g>
            </>
          )}
          {isAdjusted && wheel.nothing && (
            <g class="before">
              {laid(slices, ({ unadjusted }) => unadjusted.value).map((one) => piece(one, BEFORE))}
            </g>
          )}
        </svg>
        <div class="hub" role="status">
          <span>{read.name}</span>
          <b>{figure(read.chance, "percent")}</b>
          {isAdjusted && (
            <small>{t("was {chance}", { chance: figure(read.unadjusted, "percent") })}</small>
          )}
        </div>
      </div>
      <figcaption>
        {isPushed && <p>{t("The rim is what the rows ask for. Its second lap is pushed off.")}</p>}
        {isAdjusted && wheel.nothing && <p>{t("The inner ring is the table before adjusting.")}</p>}
        {!wheel.nothing && <p>{t("Each row is rolled by itself, and has its own ring.")}</p>}
        {!wheel.nothing && slices.length > MOST_RINGS && (
          <p>{t("The first {count} are drawn.", { count: MOST_RINGS })}</p>
        )}
        {wheel.table !== table.value?.name && (
          <p>{t("This is the table “{name}”.", { name: wheel.table })}</p>
        )}
        {caption && <p>{caption}</p>}
      </figcaption>
    </figure>
  );
}
