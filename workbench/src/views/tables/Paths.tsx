import type { Path } from "oddsmith/core";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import { t } from "../../i18n";
import { field, subject } from "../../store";
import { Answered } from "../../ui/Answered";
import { command } from "../../ui/command";
import { Fields, Select, TextField } from "../../ui/controls";
import { Bar, Card, DataTable, Figure, Tile, Tiles } from "../../ui/figures";
import { count, differ, figure, fraction, oneIn } from "../../ui/format";
import { colorOf } from "./colors";
import { given, outcomes } from "./words";

export function Paths() {
  const names = [...outcomes.value];
  const [chosen, setWhy] = field("odds.why");
  const [paths, setPaths] = field("odds.paths");
  const why = outcomes.value.has(chosen) ? chosen : (names.at(-1)?.[0] ?? "");
  const answer = useAnswer("paths", { ...subject.value, options: { why, paths: given(paths) } });
  const next = answer.last?.data.isNext;
  return (
    <>
      <Fields>
        {names.length > 2000 ? (
          <TextField
            label={t("Outcome")}
            size="medium"
            value={chosen}
            onChange={setWhy}
            placeholder={why}
          />
        ) : (
          <Select label={t("Outcome")} value={why} onChange={setWhy} options={names} />
        )}
        <TextField label={t("Paths to list")} value={paths} onChange={setPaths} placeholder="10" />
      </Fields>
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => command("odds", input, { ...input.options, next })}
      >
        {(odds) => <PathsOf odds={odds} />}
      </Answered>
    </>
  );
}

function Steps({ steps }: Path) {
  return (
    <ol class="steps">
      {steps.map(({ table, tableLabel, row, chance, count }) => (
        <li class="chip">
          {tableLabel ?? table} <span class="faint">{t("row {row}", { row })}</span>{" "}
          <b>{figure(chance, "percent")}</b>
          {count.value !== 1 && ` ×${figure(count)}`}
        </li>
      ))}
    </ol>
  );
}

function PathsOf({ odds }: { odds: Data<"paths"> }) {
  const { paths = [], why = "", isNext } = odds;
  const all = odds.outcomes.find(({ outcome }) => outcome === why);
  const most = paths.reduce((most, { expected }) => Math.max(most, expected.value), 0);
  return (
    <>
      <Card>
        <Tiles>
          <Tile label={isNext ? t("Next roll") : t("In all")} note={all && fraction(all.chance)}>
            <Figure of={all?.chance} unit="percent" />
          </Tile>
          <Tile label={t("1 in")}>{all && oneIn(all.chance)}</Tile>
          <Tile label={t("Paths")}>{count(odds.pathsTotal)}</Tile>
        </Tiles>
      </Card>
      {paths.length > 0 && (
        <Card>
          <DataTable
            label={t("Paths")}
            rows={paths}
            columns={[
              { title: t("Path"), kind: "text", cell: (path) => <Steps {...path} /> },
              {
                title: t("Chance"),
                cell: ({ chance }) => <Figure of={chance} unit="percent" isBold />,
              },
              { title: t("1 in"), isMinor: true, cell: ({ chance }) => oneIn(chance) },
              paths.some(({ chance, expected }) => differ(chance, expected)) && {
                title: t("Mean count"),
                isMinor: true,
                cell: ({ expected }) => <Figure of={expected} />,
              },
              {
                title: "",
                kind: "bar",
                isMinor: true,
                cell: ({ expected }) => <Bar share={expected.value / most} color={colorOf(why)} />,
              },
            ]}
          />
        </Card>
      )}
    </>
  );
}
