import { Plot, type Series } from "../../charts/Plot";
import { useAnswer } from "../../engine/answer";
import type { Data, Input } from "../../engine/jobs";
import { t, type Phrase } from "../../i18n";
import { field, subject, toggle } from "../../store";
import { outline } from "../../store/reading";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Fields, Switch, TextField } from "../../ui/controls";
import { Card, DataTable, Figure } from "../../ui/figures";
import { figure, shown } from "../../ui/format";
import { Prose } from "../../ui/Problem";
import { colorOf } from "./colors";
import {
  figureCommand,
  FigurePlot,
  figureNames,
  moveTo,
  rangeUnit,
  statRange,
  waitOf,
} from "./ranges";
import { isScore } from "./score";
import { given, OutcomeName } from "./words";

const MOST_SERIES = 8;

const KINDS: Record<string, Phrase> = {
  reaches: "reaches 0",
  leaves: "leaves 0",
  touches: "touches 0",
  spikes: "is above 0 only here",
};

export function Sweep() {
  const { tables = [], variables = [], hasDuel, hasPlan } = outline.value ?? {};
  const [of, setOf] = field("sweep.of", hasDuel || hasPlan ? "score" : "");
  const { range, fields, steps: usual } = statRange("sweep", of);
  const [steps, setSteps] = field("sweep.steps", String(usual));
  const [next, setNext] = toggle("sweep.next");
  const wait = waitOf("sweep", of);
  const options = { ...range, steps: given(steps), next };
  const isFigure = given(of) !== undefined;
  const odds = useAnswer("sweep", isFigure ? null : { ...subject.value, options });
  const figures = useAnswer(
    "figure",
    isFigure ? { ...subject.value, options: { ...options, of, ...wait.options } } : null,
  );

  const remembers =
    !isScore(of) && (variables.length > 0 || tables.some(({ counters }) => counters.length > 0));
  return (
    <>
      <Fields>
        {fields}
        <TextField label={t("Steps")} value={steps} onChange={setSteps} />
        <TextField
          label={t("Figure")}
          size="wide"
          value={of}
          onChange={setOf}
          placeholder={t("every chance")}
          suggestions={figureNames()}
        />
        {wait.fields}
        {(remembers || next) && (
          <Switch label={t("Only the next roll")} isOn={next} onChange={setNext} />
        )}
      </Fields>
      <Answered
        answer={odds}
        forms={["csv", "svg", "png"]}
        command={(input) =>
          command("sweep", input, { ...input.options, next: odds.last?.data.isNext })
        }
      >
        {(sweep, input) => <Chances sweep={sweep} options={input.options} />}
      </Answered>
      <Answered
        answer={figures}
        forms={["csv", "svg", "png"]}
        command={(input) => figureCommand("sweep", input.options.of, input)}
      >
        {(sweep, { options }) => (
          <Card title={options.of}>
            <FigurePlot sweep={sweep} options={options} />
          </Card>
        )}
      </Answered>
    </>
  );
}

/** The outcomes that come up at all, or those of them that move most. */
function seriesOf({ points }: Data<"sweep">) {
  const all = (points[0]?.outcomes ?? []).map((named, index) => {
    const chances = points.map(({ outcomes }) => outcomes[index]?.chance);
    const values = chances.map((chance) => chance?.value ?? 0);
    const high = values.reduce((a, b) => Math.max(a, b));
    const low = values.reduce((a, b) => Math.min(a, b));
    return { named, chances, values, high, moves: (high - low) / high };
  });
  const possible = all.filter(({ high }) => high > 0);
  const kept = new Set(possible.toSorted((a, b) => b.moves - a.moves).slice(0, MOST_SERIES));
  const isWhole = points.every(({ outcomes, nothing }) => {
    return outcomes.reduce((sum, { chance }) => sum + chance.value, nothing.value) < 1 + 1e-9;
  });
  const isStacked =
    isWhole && kept.size === possible.length && possible.every(({ high }) => high > 0.01);
  const series = possible
    .filter((one) => kept.has(one))
    .map(({ named, chances, values }): Series => ({
      name: shown(named),
      color: colorOf(named.outcome),
      shape: isStacked ? "area" : "line",
      values,
      read: (index) => figure(chances[index], "percent"),
    }));
  return { series, isCut: kept.size < possible.length };
}

function Chances({ sweep, options }: { sweep: Data<"sweep">; options: Input<"sweep">["options"] }) {
  const { stat, points, caps } = sweep;
  const unit = rangeUnit(options);
  const { series, isCut } = seriesOf(sweep);
  return (
    <>
      <Card>
        <Plot
          label={t("Sweep")}
          xLabel={stat}
          xUnit={unit}
          yUnit="percent"
          height={340}
          xs={points.map(({ at }) => at.value)}
          series={series}
          marks={caps.slice(0, 40).map(({ at }) => ({ at: at.value, label: figure(at, unit) }))}
          onPick={(index) => points[index] && moveTo(stat, points[index].at, unit)}
        />
        <p class="notes">
          {isCut &&
            `${t("The {count} outcomes that change most are drawn.", { count: MOST_SERIES })} `}
          {t("Click the chart to set the stat.")}
        </p>
      </Card>
      {(caps.length > 0 || sweep.doubt) && (
        <Card title={t("Caps")}>
          <DataTable
            label={t("Caps")}
            rows={caps}
            columns={[
              {
                title: t("Outcome"),
                kind: "name",
                cell: ({ outcome }) => <OutcomeName outcome={outcome} />,
              },
              {
                title: t("Chance"),
                kind: "text",
                cell: ({ kind }) => (KINDS[kind] ? t(KINDS[kind]) : kind),
              },
              { title: stat, cell: ({ at }) => <Figure of={at} unit={unit} isBold /> },
            ]}
          />
          {sweep.doubt && (
            <p class="notes">
              {t("There may be more caps.")} <Prose text={sweep.doubt} />
            </p>
          )}
        </Card>
      )}
    </>
  );
}
