// Waits and kills, which differ only in what is asked.
import { Histogram } from "../../charts/Histogram";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import { t } from "../../i18n";
import { field, subject } from "../../store";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Fields, TextField } from "../../ui/controls";
import { Card, Figure, Tile, Tiles } from "../../ui/figures";
import { count, fraction } from "../../ui/format";
import { given, GoalField, goals } from "./words";

export function Wait() {
  const [until, setUntil] = field("wait.until", goals()[0]);
  const [within, setWithin] = field("wait.within");
  const options = { until, within: given(within) };
  const answer = useAnswer("wait", given(until) ? { ...subject.value, options } : null);
  return (
    <>
      <Fields>
        <GoalField value={until} onChange={setUntil} />
        <TextField label={t("Within rolls")} value={within} onChange={setWithin} />
      </Fields>
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => command("wait", input, input.options)}
      >
        {(wait, { options }) => <Curve wait={wait} noun={t("Rolls")} within={options.within} />}
      </Answered>
    </>
  );
}

export function Kill() {
  const [hp, setHp] = field("kill.hp", "1000");
  const [within, setWithin] = field("kill.within");
  const options = { hp, within: given(within) };
  const answer = useAnswer("kill", given(hp) ? { ...subject.value, options } : null);
  return (
    <>
      <Fields>
        <TextField label={t("Hit points")} value={hp} onChange={setHp} />
        <TextField label={t("Within swings")} value={within} onChange={setWithin} />
      </Fields>
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => command("kill", input, input.options)}
      >
        {(wait, { options }) => <Curve wait={wait} noun={t("Swings")} within={options.within} />}
      </Answered>
    </>
  );
}

function Curve(props: { wait: Data<"wait">; noun: string; within?: string }) {
  const { wait, noun, within } = props;
  const percentiles = [
    ["50%", wait.p50],
    ["90%", wait.p90],
    ["99%", wait.p99],
  ] as const;
  const exact = wait.mean && fraction(wait.mean);
  return (
    <Card>
      <Tiles>
        <Tile label={t("Mean")} note={exact?.includes("/") ? exact : undefined}>
          <Figure of={wait.mean} />
        </Tile>
        {percentiles.map(([share, rolls]) => (
          <Tile label={t("{share} within", { share })}>{count(rolls)}</Tile>
        ))}
        <Tile label={t("At most")} note={wait.max === null ? t("no guarantee") : undefined}>
          {count(wait.max)}
        </Tile>
        {wait.within && (
          <Tile label={t("Within {count}", { count: count(within) })}>
            <Figure of={wait.within} unit="percent" />
          </Tile>
        )}
        {wait.mean === null && (
          <Tile label={t("Comes at all")}>
            <Figure of={wait.ever} unit="percent" />
          </Tile>
        )}
      </Tiles>
      <Histogram
        xLabel={noun}
        points={wait.rolls.map(({ rolls, chance, by }) => ({ at: Number(rolls), chance, by }))}
        isComplete={wait.rollsComplete}
        marks={percentiles.flatMap(([label, at]) => (at === null ? [] : { at: Number(at), label }))}
      />
    </Card>
  );
}
