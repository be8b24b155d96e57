import type { OutcomeOdds } from "oddsmith/core";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import { t } from "../../i18n";
import { field, subject } from "../../store";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Switch } from "../../ui/controls";
import { Bar, Card, DataTable, Figure, Tile, Tiles, type Column } from "../../ui/figures";
import { count, figure, fraction, oneIn } from "../../ui/format";
import { colorOf } from "./colors";
import { Wheel } from "./Wheel";
import { OutcomeName } from "./words";

export function Odds() {
  const [next, setNext] = field("odds.next");
  const answer = useAnswer("odds", { ...subject.value, options: { next: !!next } });
  const odds = answer.last?.data;
  return (
    <>
      {(next || (odds && hasMemory(odds) && !odds.isNext)) && (
        <Switch
          label={t("Only the next roll")}
          isOn={!!next}
          onChange={(isOn) => setNext(isOn ? "on" : "")}
        />
      )}
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => command("odds", input, { next: odds?.isNext })}
      >
        {(data) => <OddsOf odds={data} />}
      </Answered>
    </>
  );
}

function hasMemory({ wheel, outcomes }: Data<"odds">): boolean {
  return (
    wheel.memory.length > 0 || outcomes.some(({ chance, next }) => next.value !== chance.value)
  );
}

type Row = Omit<OutcomeOdds, "outcome"> & { outcome: string | null };

const nameColumn = (): Column<Row> => ({
  title: t("Outcome"),
  kind: "name",
  cell: (row) => <OutcomeName {...row} />,
});

function OddsOf({ odds }: { odds: Data<"odds"> }) {
  const { outcomes, nothing, damage, value } = odds;
  const isLongRun = hasMemory(odds) && !odds.isNext;
  const none = { outcome: null, chance: nothing, next: nothing, expected: nothing, wait: null };
  const rows: Row[] = nothing.value > 0 ? [...outcomes, none] : outcomes;
  const hasCounts = outcomes.some(({ chance, expected }) => chance.value !== expected.value);
  const waiting = outcomes.filter(({ wait }) => wait);
  return (
    <>
      <Card>
        <div class="beside">
          <Wheel wheel={odds.wheel} />
          <div class="stack">
            <DataTable
              label={t("Odds")}
              rows={rows}
              page={25}
              columns={[
                nameColumn(),
                {
                  title: isLongRun ? t("Long run") : odds.isNext ? t("Next roll") : t("Chance"),
                  cell: ({ chance }) => (
                    <b>
                      <Figure of={chance} unit="percent" />
                    </b>
                  ),
                },
                rows.some(({ chance }) => fraction(chance)) && {
                  title: t("Exact"),
                  isMinor: isLongRun || hasCounts,
                  cell: ({ chance }) => <span class="faint">{fraction(chance)}</span>,
                },
                { title: t("1 in"), cell: ({ chance }) => oneIn(chance) },
                isLongRun && {
                  title: t("Next roll"),
                  cell: (row) => row.outcome !== null && <Figure of={row.next} unit="percent" />,
                },
                hasCounts && {
                  title: t("Mean count"),
                  cell: (row) => row.outcome !== null && <Figure of={row.expected} />,
                },
                !isLongRun &&
                  !hasCounts && {
                    title: "",
                    kind: "bar",
                    isMinor: true,
                    cell: (row) => <Bar share={row.chance.value} color={colorOf(row.outcome)} />,
                  },
              ]}
            />
            <PushedOff odds={odds} />
            {(damage.value !== 0 || value.value !== 0) && (
              <Tiles>
                {damage.value !== 0 && (
                  <Tile label={t("Mean damage a roll")}>
                    <Figure of={damage} />
                  </Tile>
                )}
                {value.value !== 0 && (
                  <Tile label={t("Mean value a roll")}>
                    <Figure of={value} />
                  </Tile>
                )}
              </Tiles>
            )}
          </div>
        </div>
      </Card>
      {waiting.length > 0 && (
        <Card title={t("Rolls until the first")}>
          <DataTable<Row>
            label={t("Rolls until the first")}
            rows={waiting}
            page={25}
            columns={[
              nameColumn(),
              { title: t("Mean"), cell: ({ wait }) => <Figure of={wait?.mean} /> },
              { title: "50%", cell: ({ wait }) => count(wait?.p50) },
              { title: "90%", cell: ({ wait }) => count(wait?.p90) },
              { title: "99%", cell: ({ wait }) => count(wait?.p99) },
              { title: t("At most"), cell: ({ wait }) => count(wait?.max) },
            ]}
          />
        </Card>
      )}
    </>
  );
}

function PushedOff({ odds }: { odds: Data<"odds"> }) {
  if (odds.pushedOff.length === 0) return null;
  return (
    <ul class="remarks">
      {odds.pushedOff.slice(0, 8).map(({ table, row, asked, left }) => {
        const name = table === odds.table ? row : `${table}.${row}`;
        const [wanted, got] = [figure(asked, "percent"), figure(left, "percent")];
        return (
          <li>
            {left.value === 0
              ? t("{name} is pushed off the table.", { name })
              : t("{name} asks for {wanted} and gets {got}.", { name, wanted, got })}
          </li>
        );
      })}
    </ul>
  );
}
