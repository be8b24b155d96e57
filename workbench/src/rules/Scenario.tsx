// The controls that change the question, and leave the file as it is.
import { useRef, useState } from "preact/hooks";
import { useAnswer } from "../engine/answer";
import { lanes } from "../engine/lane";
import { t } from "../i18n";
import { choices, choose, subject, update } from "../store";
import { outline, reached, table, type Outline } from "../store/reading";
import { isSameChoices, LIMITS, NO_CHOICES, valueOf, withPair } from "../store/work";
import { Button, DraftInput, Fields, Select, Switch } from "../ui/controls";
import { LimitField } from "../ui/Cures";
import { figure } from "../ui/format";
import { Icon } from "../ui/icons";
import { plainNumber, rangeAround, written } from "./range";

const FIRST_STATS = 8;
const MOST_LISTED = 200;

interface SliderProps {
  list: "set" | "at" | "since" | "pin" | "adjust";
  name: string;
  label?: string;
  /** The value in the file, and its text there. */
  base: number;
  text: string;
  isPercent?: boolean;
  /** The least that it should reach. */
  reach?: number;
  note?: string;
}

function Slider({ list, name, label = name, base, text, isPercent = false, ...more }: SliderProps) {
  const chosen = valueOf(choices.value[list], name);
  const set = (value?: string) => choose({ [list]: withPair(choices.value[list], name, value) });
  const typed = plainNumber(chosen ?? "");
  const value = Number.isFinite(typed) ? typed : base;
  // The range never shrinks, or the thumb would run from the pointer.
  const reach = useRef(more.reach ?? 0);
  if (Math.abs(value) > Math.abs(reach.current)) reach.current = value;
  const { from, to, step } = rangeAround(base, isPercent, reach.current);
  return (
    <div class="slider" data-changed={chosen !== undefined}>
      <span title={label}>
        {label}
        {more.note && <small> {more.note}</small>}
      </span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={chosen ?? text}
        min={from}
        max={to}
        step={step}
        value={value}
        style={{ "--filled": `${((value - from) / (to - from)) * 100}%` }}
        onInput={(event) => set(written(event.currentTarget.valueAsNumber, isPercent))}
      />
      <DraftInput
        label={t("{name}, typed", { name: label })}
        value={chosen ?? text}
        onChange={(typed) => set(typed.trim() === "" ? undefined : typed)}
      />
      <Button
        icon={list === "pin" || list === "adjust" ? "close" : "undo"}
        look="quiet"
        label={t("Reset {name}", { name: label })}
        disabled={chosen === undefined}
        onClick={() => set(undefined)}
      />
    </div>
  );
}

type Stat = Outline["stats"][number];

function StatSliders({ stats }: { stats: Stat[] }) {
  const { buffs, set } = choices.value;
  const isMoved = buffs.length > 0 || (set.length > 0 && !stats.every(isPlain));
  const now = useAnswer("stats", isMoved ? subject.value : null, lanes.reading);
  const values = new Map(now.last?.data.stats.map(({ name, value }) => [name, value]));
  return stats.map(({ name, value, percent, written: { text } }) => {
    const moved = now.state === "done" ? values.get(name) : undefined;
    const base = plainNumber(valueOf(set, name) ?? text);
    const isSame = !moved || Math.abs(moved.value - base) <= 1e-12 * Math.abs(base);
    const unit = percent ? "percent" : "number";
    return (
      <Slider
        key={name}
        list="set"
        name={name}
        base={value.value}
        text={Number.isNaN(plainNumber(text)) ? written(value.value, percent) : text}
        isPercent={percent}
        note={isSame || moved.value === value.value ? undefined : `→ ${figure(moved, unit)}`}
      />
    );
  });
}

/** A formula of other stats, or an item of a list, is seldom the one to move. */
const isPlain = ({ name, written }: Stat) =>
  !name.endsWith("]") && !Number.isNaN(plainNumber(written.text));

/** The counters of the chosen table and of those that it rolls, as `since` names them. */
function counters(): string[] {
  return reached.value.flatMap((one) =>
    one.counters.map((name) => (one === table.value ? name : `${one.name}.${name}`)),
  );
}

function Fixer({ list, label }: { list: "pin" | "adjust"; label: string }) {
  const fixed = choices.value[list];
  const names = new Set(table.value?.rows.flatMap(({ outcome, rolls }) => outcome ?? rolls ?? []));
  const free = [...names].filter((name) => valueOf(fixed, name) === undefined);
  return (
    <Select
      label={label}
      value=""
      options={[["", t("Choose…")], ...free.slice(0, MOST_LISTED)]}
      onChange={(name) => name && choose({ [list]: withPair(fixed, name, "50%") })}
    />
  );
}

export function Scenario() {
  const [isOpen, setIsOpen] = useState(true);
  const [hasMore, setHasMore] = useState(false);
  const [read, now] = [outline.value, choices.value];
  const blank = { ...NO_CHOICES, table: now.table };
  const isChanged = !isSameChoices(now, blank) || now.limits.length > 0;
  const isTableLost = now.table !== undefined && now.table !== table.value?.name;
  if (!read || read.tables.length + read.stats.length === 0) return null;

  const first = new Set(read.stats.filter(isPlain).slice(0, FIRST_STATS));
  const rest = hasMore ? read.stats.filter((stat) => !first.has(stat)).slice(0, MOST_LISTED) : [];
  const toggle = (buff: string, isOn: boolean) =>
    choose({ buffs: isOn ? [...now.buffs, buff] : now.buffs.filter((other) => other !== buff) });
  const fixes = (list: "pin" | "adjust", phrase: "{name} pinned at" | "{name} adjusted to") =>
    now[list].map(([name]) => (
      <Slider
        key={name}
        {...{ list, name }}
        label={t(phrase, { name })}
        base={0.5}
        text=""
        isPercent
      />
    ));

  return (
    <section class="scenario" aria-label={t("Scenario")} data-open={isOpen}>
      <header>
        <h2>
          <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            <Icon name="down" />
            {t("Scenario")}
          </button>
        </h2>
        {isChanged && (
          <Button icon="undo" look="quiet" onClick={() => update({ choices: blank })}>
            {t("Reset")}
          </Button>
        )}
        {(read.tables.length > 1 || isTableLost) && (
          <Select
            label={t("Table")}
            value={now.table ?? table.value?.name ?? ""}
            options={read.tables.map(({ name, label }) => [name, label ?? name])}
            onChange={(name) => {
              const table = name === read.tables[0]?.name ? undefined : name;
              choose({ table, pin: [], adjust: [], since: [] });
            }}
          />
        )}
      </header>
      <div class="controls" hidden={!isOpen}>
        <StatSliders stats={[...first]} />
        {read.variables.slice(0, MOST_LISTED).map(({ name, start }) => (
          <Slider key={name} list="at" name={name} base={start} text={String(start)} />
        ))}
        {counters()
          .slice(0, MOST_LISTED)
          .map((name) => (
            <Slider
              key={name}
              list="since"
              name={name}
              label={t("rolls since {name}", { name: name.replace(/^.*\./, "") })}
              base={0}
              text="0"
              reach={100}
            />
          ))}
        {fixes("pin", "{name} pinned at")}
        {fixes("adjust", "{name} adjusted to")}
        <div class="switches">
          {read.buffs.slice(0, MOST_LISTED).map(({ name }) => (
            <Switch
              label={name}
              isOn={now.buffs.includes(name)}
              onChange={(is) => toggle(name, is)}
            />
          ))}
          <button
            type="button"
            class="link"
            aria-expanded={hasMore}
            onClick={() => setHasMore(!hasMore)}
          >
            {hasMore ? t("Less") : t("Adjust, pin and more")}
          </button>
        </div>
        {hasMore && (
          <>
            {table.value && (
              <Fields>
                <Fixer list="adjust" label={t("Adjust a chance, and scale the rest")} />
                <Fixer list="pin" label={t("Pin a chance")} />
              </Fields>
            )}
            <StatSliders stats={rest} />
            <Fields>
              {LIMITS.map((name) => (
                <LimitField name={name} />
              ))}
            </Fields>
          </>
        )}
      </div>
    </section>
  );
}
