import { Histogram } from "../../charts/Histogram";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import type { Pair } from "../../engine/protocol";
import { t } from "../../i18n";
import { field, subject } from "../../store";
import { outline } from "../../store/reading";
import { valueOf } from "../../store/work";
import { Answered } from "../../ui/Answered";
import { command, wholeFile } from "../../ui/command";
import { Fields, Select, TextField } from "../../ui/controls";
import { Card, DataTable, Figure, Tile, Tiles } from "../../ui/figures";
import { amounts, calls, given, GoalField, goals, spelled } from "./words";

export function Totals() {
  const { variables = [], tables = [], hasPlan } = outline.value ?? {};
  const ends: Pair[] = [];
  if (tables.length > 0) ends.push(["rolls", t("After so many rolls")], ["until", t("At a goal")]);
  if (hasPlan) ends.push(["plan", t("Under the best plan")]);
  const usual = field("dist.until")[0] ? "until" : hasPlan ? "plan" : "rolls";
  const [chosen, setEnd] = field("dist.end", usual);
  const end = valueOf(ends, chosen) ? chosen : (ends[0]?.[0] ?? "");
  const totals = [
    ...amounts(),
    ...calls("got"),
    "rolls",
    ...variables.map(({ name }) => spelled(name)),
  ];
  const [of, setOf] = field("dist.of", totals[0]);
  const [rolls, setRolls] = field("dist.rolls", "10");
  const [until, setUntil] = field("dist.until", field("wait.until", goals()[0])[0]);
  const [atLeast, setAtLeast] = field("dist.at-least");
  const [percentiles, setPercentiles] = field("dist.percentiles");
  const options = {
    of,
    ...(end === "plan" ? { plan: true } : end === "until" ? { until } : { rolls: given(rolls) }),
    atLeast: given(atLeast),
    percentiles: given(percentiles)
      ?.split(/[\s,]+/)
      .filter(Boolean),
  };
  const answer = useAnswer("dist", given(of) ? { ...subject.value, options } : null);
  return (
    <>
      <Fields>
        <TextField
          label={t("Total")}
          size="wide"
          value={of}
          onChange={setOf}
          suggestions={totals}
        />
        <Select label={t("Taken")} value={end} onChange={setEnd} options={ends} />
        {end === "rolls" && <TextField label={t("Rolls")} value={rolls} onChange={setRolls} />}
        {end === "until" && <GoalField value={until} onChange={setUntil} />}
        <TextField label={t("At least")} value={atLeast} onChange={setAtLeast} />
        <TextField
          label={t("Percentiles")}
          value={percentiles}
          onChange={setPercentiles}
          placeholder="1,50,99"
        />
      </Fields>
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => {
          const percentiles = [...(input.options.percentiles ?? [])].join();
          return command("dist", input.options.plan ? wholeFile(input) : input, {
            ...input.options,
            percentiles,
          });
        }}
      >
        {(dist, { options }) => (
          <TotalsOf dist={dist} of={options.of} atLeast={String(options.atLeast)} />
        )}
      </Answered>
    </>
  );
}

function TotalsOf({ dist, of, atLeast }: { dist: Data<"dist">; of: string; atLeast: string }) {
  const { percentiles } = dist;
  return (
    <>
      <Card>
        <Tiles>
          <Tile label={t("Mean")}>
            <Figure of={dist.mean} />
          </Tile>
          <Tile label={t("Standard deviation")}>
            <Figure of={dist.sd} />
          </Tile>
          <Tile label={t("Least")}>
            <Figure of={dist.min} />
          </Tile>
          <Tile label={t("Most")}>
            <Figure of={dist.max} />
          </Tile>
          {dist.mean === null && (
            <Tile label={t("Comes at all")}>
              <Figure of={dist.ever} unit="percent" />
            </Tile>
          )}
          {dist.atLeast && (
            <Tile label={t("{count} or more", { count: atLeast })}>
              <Figure of={dist.atLeast} unit="percent" />
            </Tile>
          )}
        </Tiles>
        <Histogram
          xLabel={of}
          points={dist.totals.map(({ total, chance, by }) => ({ at: total.value, chance, by }))}
          isComplete={dist.totalsComplete}
          isRanged={!!dist.rangeWidth}
          marks={percentiles.flatMap(({ percent, at }) =>
            at ? { at: at.value, label: `${percent}%` } : [],
          )}
        />
      </Card>
      <Card title={t("Percentiles")}>
        <DataTable
          label={t("Percentiles")}
          rows={[percentiles]}
          columns={percentiles.map(({ percent, at }) => ({
            title: `${percent}%`,
            kind: "text",
            cell: () => <Figure of={at} />,
          }))}
        />
      </Card>
    </>
  );
}
