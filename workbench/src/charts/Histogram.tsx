import type { Quantity } from "../engine/protocol";
import { t } from "../i18n";
import { figure } from "../ui/format";
import { Plot, type Mark } from "./Plot";

export interface Point {
  at: number;
  chance: Quantity;
  by: Quantity;
}

/** A distribution: each value's chance, under the running total. */
export function Histogram(props: {
  xLabel: string;
  points: Point[];
  isComplete: boolean;
  /** Whether each chance is that of all the values since the point before. */
  isRanged?: boolean;
  marks: Mark[];
}) {
  const { xLabel, points, isComplete, isRanged, marks } = props;
  if (points.length === 0) return null;
  const series = (key: "chance" | "by") => ({
    values: points.map((point) => point[key].value),
    read: (index: number) => figure(points[index]?.[key], "percent"),
  });
  return (
    <>
      <Plot
        label={t("The distribution")}
        xLabel={xLabel}
        xs={points.map(({ at }) => at)}
        yUnit="percent"
        height={320}
        marks={marks}
        series={[
          {
            name: isRanged ? t("In the range up to here") : t("Just so many"),
            shape: "columns",
            ...series("chance"),
          },
          {
            name: t("So many or fewer"),
            shape: isComplete ? "steps" : "line",
            isOnRight: true,
            ...series("by"),
          },
        ]}
      />
      {!isComplete && !isRanged && <p class="notes">{t("Not every value is drawn.")}</p>}
    </>
  );
}
