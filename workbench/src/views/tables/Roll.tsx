import { Plot, type Series } from "../../charts/Plot";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import { t } from "../../i18n";
import { field, subject } from "../../store";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Button, Fields, TextField } from "../../ui/controls";
import { Card, DataTable, Figure, Tile, Tiles } from "../../ui/figures";
import { count } from "../../ui/format";
import { colorOf } from "./colors";
import { Wheel } from "./Wheel";
import { amounts, OutcomeName } from "./words";

type Rolls = Data<"roll">;

const MOST_SERIES = 4;

export function Roll() {
  const [seed, setSeed] = field("roll.seed", "42");
  const [made, setMade] = field("roll.times", "10");
  const times = /^\d{1,15}$/.test(made) ? Number(made) : 0;
  const choices = { ...subject.value.choices, limits: [] };
  const answer = useAnswer("roll", { ...subject.value, choices, options: { seed, times } });
  const add = (more: number) => () => setMade(String(times + more));
  return (
    <>
      <Fields>
        <TextField label={t("Seed")} value={seed} onChange={setSeed} />
        <TextField
          label={t("Rolls made")}
          value={made}
          onChange={(text) => setMade(text.replace(/\D/g, "").slice(0, 15))}
        />
        <div class="row">
          <Button look="primary" icon="play" onClick={add(1)}>
            {t("Roll once")}
          </Button>
          <Button onClick={add(10)}>×10</Button>
          <Button onClick={add(100)}>×100</Button>
          <Button look="quiet" icon="undo" onClick={() => setMade("0")}>
            {t("Start again")}
          </Button>
        </div>
      </Fields>
      <Answered
        answer={answer}
        forms={["csv"]}
        command={(input) => command("roll", input, input.options)}
      >
        {(rolls) => (
          <>
            <Now rolls={rolls} />
            <Trace rolls={rolls} />
            <History rolls={rolls} />
          </>
        )}
      </Answered>
    </>
  );
}

function Hits({ hits }: Pick<Rolls["last"][number], "hits">) {
  if (hits.length === 0) return <i class="faint">{t("nothing")}</i>;
  return (
    <span class="hits">
      {hits.slice(0, 12).map((hit) => (
        <span>
          <OutcomeName {...hit} />
          {hit.count !== 1 && ` ×${count(hit.count)}`}
        </span>
      ))}
      {hits.length > 12 && "…"}
    </span>
  );
}

function Now({ rolls: { last, counts, wheel } }: { rolls: Rolls }) {
  const latest = last.at(-1);
  return (
    <Card>
      <div class="beside">
        <Wheel wheel={wheel} caption={t("The wheel shows the next roll.")} />
        <div class="stack">
          <div role="status">
            <Tiles>
              <Tile
                label={
                  latest ? t("Roll {number}", { number: count(latest.number) }) : t("No rolls yet")
                }
              >
                {latest ? <Hits hits={latest.hits} /> : "–"}
              </Tile>
            </Tiles>
          </div>
          {wheel.memory.length > 0 && (
            <Tiles>
              {wheel.memory.slice(0, 8).map(({ name, value }) => (
                <Tile label={name}>{count(value)}</Tile>
              ))}
            </Tiles>
          )}
          {latest && (
            <DataTable
              label={t("So far")}
              rows={counts.filter(([, times]) => times > 0)}
              page={8}
              columns={[
                {
                  title: t("Outcome"),
                  kind: "name",
                  cell: ([outcome]) => <OutcomeName outcome={outcome} />,
                },
                { title: t("So far"), cell: ([, times]) => count(times) },
              ]}
            />
          )}
        </div>
      </div>
    </Card>
  );
}

const varies = ({ values }: Series) => values.some((value) => value !== values[0]);

/** The memory and the chances that each roll started from, and those of the next. */
function Trace({ rolls: { last, wheel } }: { rolls: Rolls }) {
  const xs = [...last.map(({ number }) => number), (last.at(-1)?.number ?? 0) + 1];
  const chances = wheel.rows.map((row, index): Series => ({
    name: row.label ?? row.outcome ?? row.rolls ?? t("nothing"),
    color: colorOf(row.outcome ?? row.rolls),
    shape: "steps",
    values: [...last.map(({ chances }) => chances[index] ?? null), row.chance.value],
  }));
  const memory = wheel.memory.map(({ name, value }, index): Series => ({
    name,
    shape: "steps",
    values: [...last.map(({ memory }) => memory[index]?.value ?? null), value],
  }));
  // What is left over only mirrors the other rows.
  const asked = chances.filter((_, index) => wheel.rows[index]?.asked);
  const plot = (label: string, all: Series[], yUnit?: "percent") => {
    const series = all.filter(varies).slice(0, MOST_SERIES);
    if (series.length === 0) return null;
    return (
      <Card title={series.length > 1 ? label : `${label}: ${series[0]?.name}`}>
        <Plot xLabel={t("Rolls")} height={190} {...{ label, xs, series, yUnit }} />
      </Card>
    );
  };
  return (
    <>
      {plot(t("Memory before each roll"), memory)}
      {plot(t("The chance on each roll"), asked, "percent")}
    </>
  );
}

function History({ rolls: { last } }: { rolls: Rolls }) {
  if (last.length === 0) return null;
  return (
    <Card title={t("The last rolls")}>
      <DataTable
        label={t("The last rolls")}
        rows={last.toReversed()}
        page={10}
        columns={[
          { title: "#", kind: "index", cell: ({ number }) => count(number) },
          { title: t("Outcome"), kind: "text", cell: ({ hits }) => <Hits hits={hits} /> },
          amounts().includes("damage") && {
            title: t("Damage"),
            cell: ({ damage }) => <Figure of={damage} />,
          },
          amounts().includes("value") && {
            title: t("Value"),
            cell: ({ value }) => <Figure of={value} />,
          },
        ]}
      />
    </Card>
  );
}
