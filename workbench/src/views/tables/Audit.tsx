import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import type { Source } from "../../engine/protocol";
import { t, type Phrase } from "../../i18n";
import { Sheet } from "../../rules/Sheet";
import { field, subject, update, work } from "../../store";
import { chosen, openLog } from "../../store/files";
import { newSource } from "../../store/work";
import { Answered } from "../../ui/Answered";
import { command, fileWord, flags } from "../../ui/command";
import { Button, Fields, FileButton, TextField } from "../../ui/controls";
import { Bar, Card, DataTable, Empty, Tile, Tiles } from "../../ui/figures";
import { count, number } from "../../ui/format";
import { Prose } from "../../ui/Problem";
import { colorOf } from "./colors";
import { given, OutcomeName } from "./words";

const VERDICTS: Record<string, [Phrase, string]> = {
  fits: ["It fits", "good"],
  differs: ["It differs", "bad"],
  "too-few": ["Too few rolls to tell", "faint"],
};

const onFiles = (files: File[]) => openLog(chosen(files));

export function Audit() {
  const { log } = work.value;
  if (log) return <Audited log={log} />;
  return (
    <Empty title={t("Drop in a log")}>
      <p>
        {t(
          "A sheet with a column outcome, and perhaps roll, player, count and times. The CSV of the Roll view is one.",
        )}
      </p>
      <div class="row">
        <FileButton look="primary" onFiles={onFiles}>
          {t("Open a log")}
        </FileButton>
      </div>
    </Empty>
  );
}

function Audited({ log }: { log: Source }) {
  const [alpha, setAlpha] = field("audit.alpha");
  const [rolls, setRolls] = field("audit.rolls");
  const options = { alpha: given(alpha), rolls: given(rolls) };
  const answer = useAnswer("audit", { ...subject.value, log, options });
  return (
    <>
      <Fields>
        <FileButton onFiles={onFiles}>{log.main}</FileButton>
        <TextField label={t("False alarms")} value={alpha} onChange={setAlpha} placeholder="0.01" />
        <TextField label={t("Rolls in all")} value={rolls} onChange={setRolls} />
        <Button look="quiet" icon="close" onClick={() => update({ log: undefined })}>
          {t("Close the log")}
        </Button>
      </Fields>
      <Answered
        answer={answer}
        forms={["csv", "svg", "png"]}
        command={(input) => [
          ...command("audit", input, input.options).toSpliced(2, 0, fileWord(input.log)),
          ...flags(input.log.sheet, "log-"),
        ]}
      >
        {(audit) => <Verdict audit={audit} />}
      </Answered>
      <Card title={t("How to read the sheet")}>
        <Sheet
          isLog
          source={log}
          onChange={(sheet) => update({ log: newSource(log.main, log.files, sheet) })}
        />
      </Card>
    </>
  );
}

function Verdict({ audit }: { audit: Data<"audit"> }) {
  const [words, tone] = VERDICTS[audit.verdict] ?? [];
  const all = [...audit.outcomes, ...(audit.nothing ? [{ ...audit.nothing, outcome: null }] : [])];
  const rows = all.map((row) => ({ ...row, seen: Number(row.observed) }));
  const most = rows.reduce((most, { seen, expected }) => Math.max(most, seen, expected), 1);
  return (
    <Card>
      <Tiles>
        <Tile label={t("Verdict")}>
          <span class={tone}>{words ? t(words) : audit.verdict}</span>
        </Tile>
        <Tile label={t("Rolls")}>{count(audit.rolls)}</Tile>
        <Tile label={t("p-value")}>
          <data value={audit.pValue}>{number(audit.pValue, 3)}</data>
        </Tile>
        <Tile label="χ²" note={t("{count} degrees of freedom", { count: audit.degreesOfFreedom })}>
          {number(audit.chiSquare, 4)}
        </Tile>
      </Tiles>
      {audit.reasons.length > 0 && (
        <ul class="remarks">
          {audit.reasons.slice(0, 20).map((reason) => (
            <li>
              <Prose text={reason} />
            </li>
          ))}
        </ul>
      )}
      <DataTable
        label={t("Audit")}
        rows={rows}
        columns={[
          { title: t("Outcome"), kind: "name", cell: (row) => <OutcomeName {...row} /> },
          { title: t("Expected"), cell: ({ expected }) => number(expected, 4) },
          { title: t("Observed"), cell: ({ observed }) => <b>{count(observed)}</b> },
          { title: "", cell: ({ off }) => off && <span class="chip bad">{t("off")}</span> },
          {
            title: "",
            kind: "bar",
            isMinor: true,
            cell: ({ outcome, seen, expected }) => (
              <span class="bars">
                <Bar share={expected / most} color="var(--line-strong)" />
                <Bar share={seen / most} color={colorOf(outcome)} />
              </span>
            ),
          },
        ]}
      />
    </Card>
  );
}
