// The score from other starts, and with other stats for one side.
import { useState } from "preact/hooks";
import { Plot, type Series } from "../../charts/Plot";
import { colorAt } from "../../charts/scale";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import { t } from "../../i18n";
import { choices, choose, field } from "../../store";
import { outline } from "../../store/reading";
import { withPair } from "../../store/work";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Fields, Select, TextField } from "../../ui/controls";
import { Card } from "../../ui/figures";
import { figure } from "../../ui/format";
import type { PolicyCut } from "./cut";
import { fieldsUnder } from "./fields";
import type { DuelOrPlan } from "./jobs";

type Curve = NonNullable<Data<"curve">["curve"]>;

function seriesOf({ points }: Curve, actions: string[], unit: "percent" | "number"): Series[] {
  const names = [...new Set(points.flatMap((point) => point.actions.map(({ action }) => action)))];
  const line = (
    name: string,
    color: string,
    scores: Curve["points"][number]["score"][],
  ): Series => ({
    name,
    color,
    shape: "line",
    values: scores.map((score) => score?.value ?? null),
    read: (at) => figure(scores[at], unit),
  });
  const colors = [...new Set([...actions, ...names])];
  const openings = names.map((name) => {
    const scores = points.map(
      (point) => point.actions.find(({ action }) => action === name)?.score ?? null,
    );
    return line(name, colorAt(colors.indexOf(name)), scores);
  });
  const scores = points.map(({ score }) => score);
  if (names.length < 2 || names.length > 10) return [line(t("best play"), colorAt(0), scores)];
  return [{ ...line(t("best play"), "var(--line-strong)", scores), shape: "band" }, ...openings];
}

export function Starts({
  about,
  known,
  isReady,
}: {
  about: DuelOrPlan;
  known: PolicyCut;
  isReady: boolean;
}) {
  const { kind } = about;
  const names = known.variables.map(({ name }) => name);
  const [typed, setAlong] = field(`${kind}.along`);
  const along = names.includes(typed)
    ? typed
    : (known.variables.find((it) => it.least < it.most)?.name ?? "");
  const answer = useAnswer("curve", isReady && along ? { ...about, along } : null);
  const start = (name: string, value: string) =>
    kind === "plan"
      ? choose({ at: withPair(choices.value.at, name, value) })
      : field(`duel.at.${name}`)[1](value);
  const unit = kind === "duel" ? "percent" : "number";
  if (!along) return null;
  return (
    <Card
      title={t("From another start")}
      tools={
        <Select label={t("The chart varies")} value={along} onChange={setAlong} options={names} />
      }
    >
      <Answered
        answer={answer}
        command={(input) => command(kind, input, { plot: `${kind}.svg`, along: input.along })}
        forms={["svg", "png"]}
      >
        {({ curve }) =>
          curve && (
            <Plot
              label={t("The score of each first action, by {name}", { name: curve.variable })}
              xs={curve.points.map(({ at }) => at)}
              xLabel={curve.variable}
              yUnit={unit}
              series={seriesOf(curve, known.actions, unit)}
              onPick={(at) => start(curve.variable, String(curve.points[at]?.at ?? ""))}
            />
          )
        }
      </Answered>
      {kind === "duel" && <Sides variables={names} />}
    </Card>
  );
}

function Own({ name, label }: { name: string; label: string }) {
  const [value, set] = field(name);
  return <TextField label={label} value={value} onChange={set} />;
}

function Sides({ variables }: { variables: string[] }) {
  const stats = (outline.value?.stats ?? [])
    .map(({ name }) => name)
    .filter((name) => !name.endsWith("]"));
  const isUsed = [...fieldsUnder("duel.at."), ...fieldsUnder("duel.set.")].some(
    ([, value]) => value,
  );
  const [isOpen, setIsOpen] = useState(isUsed);
  return (
    <details open={isOpen || isUsed} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>{t("Other starting values, and one side’s stats")}</summary>
      <p class="faint">{t("me is the side that moves first, and foe is the other.")}</p>
      <Fields>
        {variables.map((name) => (
          <Own key={name} name={`duel.at.${name}`} label={t("{name} starts at", { name })} />
        ))}
      </Fields>
      <Fields>
        {stats.flatMap((stat) =>
          [`me.${stat}`, `foe.${stat}`].map((name) => (
            <Own key={name} name={`duel.set.${name}`} label={name} />
          )),
        )}
      </Fields>
    </details>
  );
}
