import { useAnswer } from "../../engine/answer";
import type { Data, Input } from "../../engine/jobs";
import { t } from "../../i18n";
import { plainNumber } from "../../rules/range";
import { field, subject } from "../../store";
import { outline } from "../../store/reading";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Button, Fields, TextField } from "../../ui/controls";
import { Card, DataTable, Figure, Tile, Tiles } from "../../ui/figures";
import { figure } from "../../ui/format";
import {
  FigurePlot,
  figureNames,
  figureUnit,
  moveTo,
  rangeUnit,
  statRange,
  waitOf,
} from "./ranges";
import { calls, given } from "./words";

type Options = Input<"tune">["options"];

const MOST_STEPS = 25;

/** `FIGURE = X` in its two parts. */
function parts(target: string): [string, string] {
  const at = target.lastIndexOf("=");
  return at < 0 ? [target, ""] : [target.slice(0, at).trimEnd(), target.slice(at + 1).trimStart()];
}

export function Tune() {
  const { range, fields, step: usual } = statRange("tune");
  const [step, setStep] = field("tune.step", usual);
  const first = outline.value?.hasDuel
    ? "score = 50%"
    : `${calls("chance").at(-1) ?? "score"} = 25%`;
  const suggested = parts(field("tune.for", first)[0]);
  const [name, setName] = field("tune.figure", suggested[0]);
  const [target, setTarget] = field("tune.target", suggested[1]);
  const wait = waitOf("tune", name);
  const options = { ...range, step, for: `${name} = ${target}`, ...wait.options };
  const answer = useAnswer(
    "tune",
    given(name) && given(target) ? { ...subject.value, options } : null,
  );
  return (
    <>
      <Fields>
        <TextField
          label={t("Figure")}
          size="wide"
          value={name}
          onChange={setName}
          suggestions={figureNames()}
        />
        <TextField label={t("Should be")} value={target} onChange={setTarget} />
        {wait.fields}
      </Fields>
      <Fields>
        {fields}
        <TextField label={t("In steps of")} value={step} onChange={setStep} />
      </Fields>
      <Answered answer={answer} command={(input) => command("tune", input, input.options)}>
        {(tuning, input) => (
          <>
            <Found tuning={tuning} options={input.options} isCurrent={answer.state === "done"} />
            <Curve tuning={tuning} input={input} isCurrent={answer.state === "done"} />
          </>
        )}
      </Answered>
    </>
  );
}

function Found(props: { tuning: Data<"tune">; options: Options; isCurrent: boolean }) {
  const { tuning, options } = props;
  const { stat, at, around } = tuning;
  const [name] = parts(options.for);
  const [xUnit, yUnit] = [rangeUnit(options), figureUnit(options.for)];
  return (
    <Card>
      {around.length === 0 && (
        <p class="remarks">{t("No value in this range gives the figure. This is the nearest.")}</p>
      )}
      <div class="row spaced">
        <Tiles>
          <Tile label={stat}>
            <Figure of={at} unit={xUnit} />
          </Tile>
          <Tile label={name}>
            <Figure of={tuning.figure} unit={yUnit} />
          </Tile>
        </Tiles>
        {at && (
          <Button icon="check" disabled={!props.isCurrent} onClick={() => moveTo(stat, at, xUnit)}>
            {t("Use this value")}
          </Button>
        )}
      </div>
      {around.length > 1 && (
        <DataTable
          label={t("The target lies between")}
          rows={around}
          columns={[
            {
              title: t("The target lies between"),
              kind: "text",
              cell: ({ at }) => `${stat} = ${figure(at, xUnit)}`,
            },
            { title: name, cell: (point) => <Figure of={point.figure} unit={yUnit} /> },
          ]}
        />
      )}
    </Card>
  );
}

/** The figure over the whole range, at some of the values that tuning may take. */
function Curve(props: { tuning: Data<"tune">; input: Input<"tune">; isCurrent: boolean }) {
  const { step, for: of, ...range } = props.input.options;
  const [from, to, by] = [range.from, range.to, step].map((text) => plainNumber(String(text)));
  const all = Math.round(((to ?? 0) - (from ?? 0)) / (by ?? 1));
  const counts = Array.from({ length: MOST_STEPS - 3 }, (_, less) => MOST_STEPS - less);
  const steps = all < MOST_STEPS ? all : (counts.find((count) => all % count === 0) ?? 20);
  const input = { ...props.input, options: { ...range, of, steps } };
  const answer = useAnswer("figure", props.isCurrent && steps > 0 ? input : null);
  const { at } = props.tuning;
  const [, target] = parts(of);
  const level = plainNumber(target);
  return (
    <Answered answer={answer} forms={["csv", "svg", "png"]}>
      {(sweep, { options }) => (
        <Card>
          <FigurePlot
            sweep={sweep}
            options={options}
            marks={at ? [{ at: at.value, label: figure(at, rangeUnit(options)) }] : []}
            levels={Number.isFinite(level) ? [{ at: level, label: target }] : []}
          />
        </Card>
      )}
    </Answered>
  );
}
