import type { OutcomeOdds } from "oddsmith/core";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import { lanes } from "../../engine/lane";
import { t } from "../../i18n";
import { subject } from "../../store";
import { LIMITS } from "../../store/work";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Bar, Card, DataTable, Figure, Tile, Tiles, type Column } from "../../ui/figures";
import { count, differ, figure, fraction, oneIn } from "../../ui/format";
import { Prose } from "../../ui/Problem";
import { colorOf } from "./colors";
import { Wheel } from "./Wheel";
import { OutcomeName } from "./words";

type Found = Data<"long-run">;

export function Odds() {
  const answer = useAnswer("odds", subject.value);
  const hasMemory = answer.last?.data.hasMemory;
  return (
    <>
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => command("odds", input, { next: hasMemory })}
      >
        {(odds) => (
          <>
            <Card title={odds.hasMemory ? t("Next roll") : undefined}>
              <div class="beside">
                <Wheel wheel={odds.wheel} />
                <div class="stack">
                  <Chances odds={odds} label={t("Odds")} />
                  <PushedOff odds={odds} />
                  <Amounts odds={odds} />
                </div>
              </div>
            </Card>
            <Waits odds={odds} />
          </>
        )}
      </Answered>
      {hasMemory && answer.state !== "failed" && <LongRun />}
    </>
  );
}

/** It may take seconds, so it is asked apart, and a slider never waits for it. */
function LongRun() {
  const answer = useAnswer("long-run", subject.value, lanes.aside);
  const { failure } = answer;
  // That a table has no long run is an answer, and no fault in it. A limit is one to raise.
  const cures = failure?.options?.map(({ name }) => name) ?? [];
  if (failure && cures.includes("next") && !cures.some((name) => LIMITS.includes(name))) {
    return (
      <Card title={t("Long run")}>
        <p class="faint">
          <Prose text={`${failure.reason}.`} />
        </p>
      </Card>
    );
  }
  return (
    <Answered
      answer={answer}
      forms={["csv", "svg", "png"]}
      command={(input) => command("odds", input)}
    >
      {(odds) => (
        <>
          <Card title={t("Long run")}>
            {odds.nothing.exact === "1" ? (
              <p class="faint">{t("In the end no roll gives anything.")}</p>
            ) : (
              <Chances odds={odds} label={t("Long run")} />
            )}
            <Amounts odds={odds} />
          </Card>
          <Waits odds={odds} />
        </>
      )}
    </Answered>
  );
}

type Row = Omit<OutcomeOdds, "outcome"> & { outcome: string | null };

const nameColumn = (): Column<Row> => ({
  title: t("Outcome"),
  kind: "name",
  cell: (row) => <OutcomeName {...row} />,
});

function Chances({ odds: { outcomes, nothing }, label }: { odds: Found; label: string }) {
  const none = { outcome: null, chance: nothing, next: nothing, expected: nothing, wait: null };
  const rows: Row[] = nothing.low > 0 ? [...outcomes, none] : outcomes;
  const hasCounts = outcomes.some(({ chance, expected }) => differ(chance, expected));
  return (
    <DataTable
      label={label}
      rows={rows}
      page={25}
      columns={[
        nameColumn(),
        { title: t("Chance"), cell: ({ chance }) => <Figure of={chance} unit="percent" isBold /> },
        rows.some(({ chance }) => fraction(chance)) && {
          title: t("Exact"),
          isMinor: hasCounts,
          cell: ({ chance }) => <span class="faint">{fraction(chance)}</span>,
        },
        { title: t("1 in"), cell: ({ chance }) => oneIn(chance) },
        hasCounts
          ? {
              title: t("Mean count"),
              cell: (row) => row.outcome !== null && <Figure of={row.expected} />,
            }
          : {
              title: "",
              kind: "bar",
              isMinor: true,
              cell: (row) => <Bar share={row.chance.value} color={colorOf(row.outcome)} />,
            },
      ]}
    />
  );
}

function Amounts({ odds: { damage, value } }: { odds: Found }) {
  if (damage.value === 0 && value.value === 0) return null;
  return (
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
  );
}

function Waits({ odds }: { odds: Found }) {
  const rows = odds.outcomes.filter(({ wait }) => wait);
  if (rows.length === 0) return null;
  return (
    <Card title={t("Rolls until the first")}>
      <DataTable<Row>
        label={t("Rolls until the first")}
        rows={rows}
        page={25}
        columns={[
          nameColumn(),
          { title: t("Mean"), cell: ({ wait }) => <Figure of={wait?.mean} /> },
          { title: "50%", cell: ({ wait }) => count(wait?.p50) },
          { title: "90%", cell: ({ wait }) => count(wait?.p90) },
          { title: "99%", isMinor: true, cell: ({ wait }) => count(wait?.p99) },
          { title: t("At most"), cell: ({ wait }) => count(wait?.max) },
        ]}
      />
    </Card>
  );
}

function PushedOff({ odds }: { odds: Found }) {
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
