import type { Distribution } from "oddsmith/core";
import { Plot, type Series } from "../../charts/Plot";
import { colorAt } from "../../charts/scale";
import { useAnswer } from "../../engine/answer";
import { t } from "../../i18n";
import { field } from "../../store";
import { Answered } from "../../ui/Answered";
import { flags } from "../../ui/command";
import { Button, Fields, Segments, TextField } from "../../ui/controls";
import { Card, DataTable, Figure, Swatch } from "../../ui/figures";
import { figure } from "../../ui/format";
import { given } from "./words";

const MOST_FORMULAS = 8;
const SUGGESTIONS = [
  "2d20kh1",
  "4d6dl1",
  "3d6!",
  "2d6ro2",
  "8d10cs>=8",
  "4dF",
  "max(1d8, 2d4) + 3",
];

export function Dice() {
  const [text, setText] = field("dice.formulas", "3d6\n4d6kh3");
  const [atLeast, setAtLeast] = field("dice.at-least");
  const lines = text.split("\n");
  const formulas = lines.flatMap((line) => given(line) ?? []);
  const answer = useAnswer(
    "dice",
    formulas.length > 0 ? { formulas, atLeast: given(atLeast) } : null,
  );
  const setLines = (lines: string[]) => setText(lines.join("\n"));
  return (
    <div class="stack fileless">
      <Fields>
        {lines.map((line, index) => (
          <div class="removable">
            <TextField
              label={t("Formula {number}", { number: index + 1 })}
              size="medium"
              value={line}
              suggestions={SUGGESTIONS}
              onChange={(typed) => setLines(lines.with(index, typed))}
            />
            {lines.length > 1 && (
              <Button
                icon="close"
                look="quiet"
                label={t("Delete {name}", { name: line })}
                onClick={() => setLines(lines.toSpliced(index, 1))}
              />
            )}
          </div>
        ))}
        {lines.length < MOST_FORMULAS && (
          <Button icon="plus" onClick={() => setLines([...lines, ""])}>
            {t("Add a formula")}
          </Button>
        )}
        <TextField label={t("At least")} value={atLeast} onChange={setAtLeast} />
      </Fields>
      <Answered
        answer={answer}
        stem="oddsmith"
        forms={["csv", "svg", "png"]}
        command={({ formulas, atLeast }) => [
          "dice",
          ...formulas.map((formula) => (formula.startsWith("-") ? `(${formula})` : formula)),
          ...flags({ atLeast }),
        ]}
      >
        {({ distributions }, input) => <SideBySide all={distributions} {...input} />}
      </Answered>
    </div>
  );
}

function SideBySide(props: { all: Distribution[]; formulas: string[]; atLeast?: string }) {
  const { all, formulas, atLeast } = props;
  // The chances of ranges cannot stand beside those of single totals.
  const isRanged = all.some(({ rangeWidth }) => rangeWidth);
  const [shown, setShown] = field("dice.shown", isRanged && all.length > 1 ? "by" : "chance");
  const key = shown === "by" ? "by" : "chance";
  const every = all.flatMap(({ totals }) => totals.map(({ total }) => total.value));
  const xs = [...new Set(every)].sort((a, b) => a - b);
  const series = all.map(({ totals }, index): Series => {
    const byTotal = new Map(totals.map((one) => [one.total.value, one[key]]));
    const cells = xs.map((x) => byTotal.get(x));
    // A running total holds between the values that a formula can take.
    if (key === "by") cells.forEach((cell, at) => (cells[at] = cell ?? cells[at - 1]));
    return {
      name: formulas[index] ?? "",
      shape: key === "by" ? "steps" : all.length > 1 ? "dots" : "columns",
      values: cells.map((cell) => cell?.value ?? null),
      read: (at) => figure(cells[at], "percent"),
    };
  });
  const median = ({ percentiles }: Distribution) =>
    percentiles.find(({ percent }) => percent === 50);
  return (
    <>
      <Card
        title={t("The chance of each total")}
        tools={
          <Segments
            label={t("Show")}
            value={key}
            onChange={setShown}
            options={[
              ["chance", isRanged ? t("In the range up to here") : t("Just so many")],
              ["by", t("So many or fewer")],
            ]}
          />
        }
      >
        <Plot
          label={t("The distribution")}
          xLabel={t("Total")}
          yUnit="percent"
          {...{ xs, series }}
        />
      </Card>
      <Card>
        <DataTable
          label={t("Dice")}
          rows={all}
          columns={[
            {
              title: t("Formula"),
              kind: "name",
              cell: (_, index) => (
                <>
                  <Swatch color={colorAt(index)} />
                  <code>{formulas[index]}</code>
                </>
              ),
            },
            { title: t("Mean"), cell: ({ mean }) => <Figure of={mean} isBold /> },
            { title: t("Standard deviation"), isMinor: true, cell: ({ sd }) => <Figure of={sd} /> },
            { title: t("Least"), cell: ({ min }) => <Figure of={min} /> },
            { title: t("Median"), isMinor: true, cell: (one) => <Figure of={median(one)?.at} /> },
            { title: t("Most"), cell: ({ max }) => <Figure of={max} /> },
            atLeast !== undefined && {
              title: t("{count} or more", { count: atLeast }),
              cell: (one) => <Figure of={one.atLeast} unit="percent" />,
            },
          ]}
        />
      </Card>
    </>
  );
}
