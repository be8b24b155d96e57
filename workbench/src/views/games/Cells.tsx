// The cells of a map, as a few paths. A cell is one unit wide.
import { useMemo } from "preact/hooks";
import type { Mapped } from "./jobs";

const SHADES = 12;

/** Lays the cells out in rows from the top: a plane has Y upwards, and a line wraps as text does. */
export function rowsOf<T>(lines: ArrayLike<T>[], wrap: number | undefined): T[][] {
  const rows = lines.map((line) => Array.from(line));
  const [line = []] = rows;
  if (!wrap) return rows.reverse();
  const length = Math.ceil(line.length / wrap);
  return Array.from({ length }, (_, row) => line.slice(row * wrap, (row + 1) * wrap));
}

/** By kind of cell, a path that covers the runs of that kind. */
function runs(rows: string[][]): [string, string][] {
  const paths = new Map<string, string>();
  rows.forEach((row, y) => {
    let start = 0;
    row.forEach((kind, x) => {
      if (kind === row[x + 1]) return;
      paths.set(kind, `${paths.get(kind) ?? ""}M${start} ${y}H${x + 1}v1H${start}z`);
      start = x + 1;
    });
  });
  return [...paths];
}

export function Cells({ map, wrap, size }: { map: Mapped; wrap?: number; size: number }) {
  const hasRoom = size >= 17;
  return useMemo(() => {
    const [outcomes, values] = [rowsOf(map.outcomes, wrap), rowsOf(map.values ?? [], wrap)];
    const sizes = values.flat().map((value) => Math.abs(parseFloat(value ?? "0")));
    const most = sizes.reduce((most, size) => Math.max(most, size), 1);
    const kinds = outcomes.map((row, y) =>
      row.map((outcome, x) => {
        const share = Math.abs(parseFloat(values[y]?.[x] ?? "0")) / most;
        return outcome === "w" && share > 0 ? `w ${Math.ceil(share * SHADES)}` : outcome;
      }),
    );
    return (
      <>
        {runs(kinds).map(([kind, path]) => {
          const [outcome, shade] = kind.split(" ");
          const style = shade && { "--shade": `${(Number(shade) / SHADES) * 55}%` };
          return <path d={path} data-outcome={outcome} style={style} />;
        })}
        {hasRoom &&
          values.map((row, y) =>
            row.map((value, x) => {
              if (!value || value.length > 5) return null;
              const size = Math.min(0.5, 1.45 / value.length);
              return (
                <text x={x + 0.5} y={y + 0.5} font-size={size} data-on={outcomes[y]?.[x]}>
                  {value}
                </text>
              );
            }),
          )}
      </>
    );
  }, [map, wrap, hasRoom]);
}
