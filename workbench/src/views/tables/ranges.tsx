// What sweeping and tuning share: a stat with its range, and a figure with what it is about.
import { Plot, type Mark } from "../../charts/Plot";
import type { Data } from "../../engine/jobs";
import type { Quantity, Subject } from "../../engine/protocol";
import { t } from "../../i18n";
import { rangeAround, written } from "../../rules/range";
import { choices, choose, field, update, work } from "../../store";
import { outline } from "../../store/reading";
import { withPair } from "../../store/work";
import { TextField, Select } from "../../ui/controls";
import { command, wholeFile } from "../../ui/command";
import { figure, type Unit } from "../../ui/format";
import { isScore } from "./score";
import { amounts, calls, given, GoalField, goals } from "./words";

/** A view's stat and its range, for a figure. The range starts as its slider's. */
export function statRange(view: "sweep" | "tune", figure: string) {
  const { stats = [], variables = [], hasDuel } = outline.value ?? {};
  const all = [
    ...stats.map(({ name, value, percent }) => ({ name, base: value.value, percent })),
    ...variables.map(({ name, start }) => ({ name, base: start, percent: false })),
  ];
  const [stat] = field(`${view}.stat`, all[0]?.name);
  const { base = 100, percent = false } = all.find(({ name }) => name === stat) ?? {};
  const usual = rangeAround(base, percent);
  // A large whole number is often a size, with which a search grows very fast.
  if (isScore(figure) && !percent && Number.isInteger(base) && base >= 20 && base <= 1e4) {
    Object.assign(usual, { from: base - 10 * Math.floor(base / 20), to: base, step: 1 });
  }
  const [from, setFrom] = field(`${view}.from`, written(usual.from, percent));
  const [to, setTo] = field(`${view}.to`, written(usual.to, percent));

  function setStat(name: string) {
    const own = ["from", "to", "step", "steps"].map((key) => `${view}.${key}`);
    const kept = work.value.fields.filter(([key]) => !own.includes(key));
    update({ fields: withPair(kept, `${view}.stat`, name) });
  }

  // A duel has stats of each side, such as `foe.hp`, which the outline does not list.
  const picker = { label: t("Stat"), value: stat, onChange: setStat };
  const names = all.map(({ name }) => name);
  const fields = (
    <>
      {hasDuel ? (
        <TextField {...picker} size="medium" suggestions={names} />
      ) : (
        <Select {...picker} options={names} />
      )}
      <TextField label={t("From")} value={from} onChange={setFrom} />
      <TextField label={t("To")} value={to} onChange={setTo} />
    </>
  );
  const steps = Math.min(
    Math.round((usual.to - usual.from) / usual.step),
    isScore(figure) ? 10 : 50,
  );
  return { range: { stat, from, to }, fields, step: written(usual.step, percent), steps };
}

export function rangeUnit({ from, to }: { from: unknown; to: unknown }): Unit {
  return /[%％]/.test([from, to].join()) ? "percent" : "number";
}

export function figureUnit(name: string): Unit {
  const isChance = /^\s*(chance|within)\b/.test(name) || name.includes("%");
  return isChance || (isScore(name) && outline.value?.hasDuel) ? "percent" : "number";
}

export function figureCommand(name: string, figure: string, input: Subject & { options: object }) {
  return command(name, isScore(figure) ? wholeFile(input) : input, input.options);
}

export function figureNames(): string[] {
  const { hasDuel, hasPlan } = outline.value ?? {};
  const score = hasDuel || hasPlan ? ["score"] : [];
  return [
    ...score,
    ...amounts(),
    "mean",
    "p90",
    "within(10)",
    ...calls("chance"),
    ...calls("expected"),
  ];
}

/** The goal or the hit points, for a figure of a wait. */
export function waitOf(view: "sweep" | "tune", name: string) {
  const [hp, setHp] = field(`${view}.hp`);
  const [until, setUntil] = field(`${view}.until`, field("wait.until", goals()[0])[0]);
  if (!/^\s*(mean|p[\d.]+|within)\b/.test(name)) return { options: {}, fields: null };
  const fields = (
    <>
      {!given(hp) && <GoalField value={until} onChange={setUntil} />}
      {amounts().includes("damage") && (
        <TextField label={t("Or hit points")} value={hp} onChange={setHp} />
      )}
    </>
  );
  return { options: given(hp) ? { hp } : { until }, fields };
}

/** Moves a stat's slider, or a variable's. */
export function moveTo(stat: string, { value, exact }: Quantity, unit: Unit) {
  const isVariable = outline.value?.variables.some(({ name }) => name === stat);
  const list = isVariable ? "at" : "set";
  const short = written(value, unit === "percent");
  const text = short.length > 10 && exact ? exact : short;
  choose({ [list]: withPair(choices.value[list], stat, text) });
}

interface PlotProps {
  sweep: Data<"figure">;
  options: { stat: string; from: unknown; to: unknown; of: string };
  marks?: Mark[];
  levels?: Mark[];
}

export function FigurePlot({ sweep: { points }, options, marks, levels }: PlotProps) {
  const [xUnit, yUnit] = [rangeUnit(options), figureUnit(options.of)];
  const name = options.of.replace(/\s*=[^)]*$/, "");
  const values = points.map((point) => point.figure?.value ?? null);
  const read = (index: number) => figure(points[index]?.figure, yUnit);
  return (
    <Plot
      label={name}
      xLabel={options.stat}
      xs={points.map(({ at }) => at.value)}
      series={[{ name, shape: points.length > 30 ? "line" : "dots", values, read }]}
      height={300}
      isZoomed
      {...{ xUnit, yUnit, marks, levels }}
    />
  );
}
