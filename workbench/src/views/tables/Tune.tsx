import { useAnswer } from "../../engine/answer";
import type { Data, Input } from "../../engine/jobs";
import { t } from "../../i18n";
import { plainNumber } from "../../rules/range";
import { field, subject } from "../../store";
import { outline } from "../../store/reading";
import { Answered } from "../../ui/Answered";
import { Button, Fields, TextField } from "../../ui/controls";
import { Card, DataTable, Empty, Figure, Tile, Tiles } from "../../ui/figures";
import { figure } from "../../ui/format";
import {
  figureCommand,
  FigurePlot,
  figureNames,
  figureUnit,
  moveTo,
  rangeUnit,
  statRange,
  waitOf,
} from "./ranges";
import { isScore } from "./score";
import { calls, given } from "./words";

type Options = Input<"tune">["options"];

const MOST_STEPS = 25;
/** For a score, each of which is a whole search. */
const FEW_STEPS = 8;

/** `FIGURE = X` in its two parts. */
function parts(target: string): [string, string] {
  const at = target.lastIndexOf("=");
  return at < 0 ? [target, ""] : [target.slice(0, at).trimEnd(), target.slice(at + 1).trimStart()];
}

export function Tune() {
  const { hasDuel, hasPlan } = outline.value ?? {};
  const chance = `${calls("chance").at(-1) ?? "value"} = 25%`;
  const suggested = parts(
    field("tune.for", hasDuel ? "score = 60%" : hasPlan ? "score" : chance)[0],
  );
  const [name, setName] = field("tune.figure", suggested[0]);
  const [target, setTarget] = field("tune.target", suggested[1]);
  const { range, fields, step: usual } = statRange("tune", name);
  const [step, setStep] = field("tune.step", usual);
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
      {answer.state === "idle" && <Empty title={t("Name a figure, and what it should be")} />}
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => figureCommand("tune", input.options.for, input)}
      >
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
  const most = isScore(of) ? FEW_STEPS : MOST_STEPS;
  const counts = Array.from({ length: most - 3 }, (_, less) => most - less);
  const steps = all < most ? all : (counts.find((count) => all % count === 0) ?? most);
  const [name, target] = parts(of);
  const input = { ...props.input, options: { ...range, of: name, steps } };
  const answer = useAnswer("figure", props.isCurrent && steps > 0 ? input : null);
  const { at } = props.tuning;

  const level = plainNumber(target);
  return (
    <Answered answer={answer}>
      {(sweep, { options }) => (
        <Card>
          <FigurePlot
            sweep={sweep}
            options={{ ...options, of }}
            marks={at ? [{ at: at.value, label: figure(at, rangeUnit(options)) }] : []}
            levels={Number.isFinite(level) ? [{ at: level, label: target }] : []}
          />
        </Card>
      )}
    </Answered>
  );
}
