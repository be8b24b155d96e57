// Where each action is best, over one or two variables.
import { useMemo, useState } from "preact/hooks";
import { colorAt, ticks, useWidth } from "../../charts/scale";
import type { PolicyCut, Region } from "./cut";
import { t } from "../../i18n";
import { Swatch } from "../../ui/figures";
import { count } from "../../ui/format";
import { ARROWS } from "../games/arrows";

const [LEFT, TOP, BELOW] = [44, 20, 40];

/** Only the values that occur get a column, so that a variable may move in large steps. */
function placesOf(values: number[]) {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  return { values: sorted, index: new Map(sorted.map((value, at) => [value, at])) };
}

export function Regions({ cut, show }: { cut: PolicyCut; show: (score: number) => string }) {
  const [frame, room] = useWidth<HTMLDivElement>();
  const [cursor, setCursor] = useState<[column: number, row: number]>();
  const { xs, ys, byPlace, paths } = useMemo(() => {
    const [xs, ys] = [
      placesOf(cut.regions.map(({ x }) => x)),
      placesOf(cut.regions.map(({ y }) => y)),
    ];
    const [byPlace, paths] = [new Map<string, Region>(), new Map<string, string>()];
    for (const region of cut.regions) {
      const [column, row] = [
        xs.index.get(region.x),
        ys.values.length - 1 - (ys.index.get(region.y) ?? 0),
      ];
      const kind = `${region.action} ${region.agreeing < region.states ? 0.5 : 1}`;
      byPlace.set(`${column},${row}`, region);
      paths.set(kind, `${paths.get(kind) ?? ""}M${column} ${row}h1v1h-1z`);
    }
    return { xs: xs.values, ys: ys.values.reverse(), byPlace, paths: [...paths] };
  }, [cut]);
  const wide = Math.max(0, Math.min(56, (room - LEFT - 12) / xs.length));
  const tall = Math.min(36, 340 / ys.length);
  const [width, height] = [wide * xs.length, tall * ys.length];
  const nameOf = (action: number) => cut.actions[action] || t("(pass)");

  function reading([column, row]: [number, number]): string {
    const region = byPlace.get(`${column},${row}`);
    const place = `${cut.across} = ${xs[column]}${cut.up ? `, ${cut.up} = ${ys[row]}` : ""}`;
    if (!region) return `${place} · ${t("Play never comes to such a state.")}`;
    const { action, score, agreeing, states } = region;
    const more =
      score === null
        ? t("in {some} of {all} states", { some: count(agreeing), all: count(states) })
        : show(score);
    return `${place} · ${nameOf(action)} · ${more}`;
  }

  const within = (at: number, length: number) => Math.min(Math.max(Math.floor(at), 0), length - 1);
  const point = (column: number, row: number) =>
    setCursor([within(column, xs.length), within(row, ys.length)]);
  const labelled = (length: number, size: number, gap: number) =>
    ticks(0, length - 1, Math.max(1, (length * size) / gap), 1);

  return (
    <div class="regions" ref={frame}>
      <svg
        width={LEFT + width + 12}
        height={TOP + height + BELOW}
        role="application"
        tabindex={0}
        aria-label={t("The policy as a picture. Arrows read it out.")}
        onPointerMove={(event) => {
          const box = event.currentTarget.getBoundingClientRect();
          point((event.clientX - box.x - LEFT) / wide, (event.clientY - box.y - TOP) / tall);
        }}
        onKeyDown={(event) => {
          const arrow = ARROWS[event.key];
          if (!arrow) return;
          event.preventDefault();
          if (cursor) point(cursor[0] + arrow[0], cursor[1] + arrow[1]);
          else point(0, ys.length - 1);
        }}
      >
        <g transform={`translate(${LEFT} ${TOP}) scale(${wide} ${tall})`}>
          <rect class="unreached" width={xs.length} height={ys.length} />
          {paths.map(([kind, path]) => {
            const [action = 0, opacity] = kind.split(" ").map(Number);
            return (
              <path
                d={path}
                fill={colorAt(action)}
                opacity={opacity}
                class={Math.min(wide, tall) >= 8 ? "meshed" : ""}
              />
            );
          })}
          {cursor && <rect class="cursor" x={cursor[0]} y={cursor[1]} width={1} height={1} />}
        </g>
        {labelled(xs.length, wide, 44).map((at) => (
          <text x={LEFT + (at + 0.5) * wide} y={TOP + height + 15} text-anchor="middle">
            {xs[at]}
          </text>
        ))}
        {cut.up &&
          labelled(ys.length, tall, 24).map((at) => (
            <text x={LEFT - 6} y={TOP + height - (at + 0.5) * tall + 4} text-anchor="end">
              {ys.at(-1 - at)}
            </text>
          ))}
        <text x={LEFT + width / 2} y={TOP + height + 33} text-anchor="middle">
          {cut.across}
        </text>
        <text y={12}>{cut.up}</text>
      </svg>
      <p class="legend">
        {[...new Set(cut.regions.map(({ action }) => action))]
          .sort((a, b) => a - b)
          .map((action) => (
            <span>
              <Swatch color={colorAt(action)} /> {nameOf(action)}
            </span>
          ))}
        {cut.regions.some(({ agreeing, states }) => agreeing < states) && (
          <span>{t("Pale: it depends on the other variables.")}</span>
        )}
      </p>
      <p class="reading" aria-live="polite">
        {cursor && reading(cursor)}
      </p>
    </div>
  );
}
