import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import type { Quantity, Source, Subject } from "../../engine/protocol";
import { t, type Phrase } from "../../i18n";
import { open, subject, update, work } from "../../store";
import { exampleOf } from "../../store/examples";
import { outline } from "../../store/reading";
import { say } from "../../store/toasts";
import { baseName, contentOf, isSameSource, newWork } from "../../store/work";
import { Answered } from "../../ui/Answered";
import { command, fileWord } from "../../ui/command";
import { Button } from "../../ui/controls";
import { download } from "../../ui/download";
import { Bar, Card, DataTable, Empty, Figure, Tile, Tiles, type Column } from "../../ui/figures";
import { differ, percent, type Unit } from "../../ui/format";
import { Prose } from "../../ui/Problem";
import { colorOf } from "./colors";
import { OutcomeName } from "./words";

const MEASURES: Record<string, [Phrase, Unit?]> = {
  chance: ["Chance", "percent"],
  next: ["Next roll", "percent"],
  nothing: ["nothing", "percent"],
  expected: ["Mean count"],
  "wait-mean": ["Mean wait"],
  "wait-p50": ["Wait of 50%"],
  "wait-p90": ["Wait of 90%"],
  "wait-p99": ["Wait of 99%"],
  "wait-max": ["Longest wait"],
  damage: ["Mean damage a roll"],
  value: ["Mean value a roll"],
  score: ["Score"],
};

/** The pinned version may be the only copy of an earlier text, so letting it go can be undone. */
function repin(next: Subject | undefined) {
  const { id, pinned } = work.value;
  update({ pinned: next });
  if (!pinned) return;
  const run = () =>
    work.value.id === id
      ? update({ pinned })
      : open(newWork(pinned.source, { choices: pinned.choices }));
  say({ text: t("The earlier version is no longer pinned."), action: { label: t("Undo"), run } });
}

const pin = () => repin(subject.value);

const pinnedName = ({ main }: Source) => `pinned-${baseName(main)}`;

export function Compare() {
  const { pinned, view, fields } = work.value;
  if (!pinned) {
    return (
      <Empty title={t("Nothing is pinned")}>
        <p>
          {t(
            "Pin the rules and the scenario as they are now. Then change either, and see what moves.",
          )}
        </p>
        <div class="row">
          <Button look="primary" icon="pin" onClick={pin}>
            {t("Pin this version")}
          </Button>
        </div>
      </Empty>
    );
  }
  const { tables = [], hasDuel, hasPlan } = outline.value ?? {};
  const save = () => download(pinnedName(pinned.source), contentOf(pinned.source) as BlobPart);
  const reopen = () => open(newWork(pinned.source, { choices: pinned.choices, view, fields }));
  return (
    <>
      <div class="row">
        <Button icon="pin" onClick={pin}>
          {t("Pin this version instead")}
        </Button>
        <Button look="quiet" icon="open" onClick={reopen}>
          {t("Open the pinned one")}
        </Button>
        <Button look="quiet" icon="download" onClick={save}>
          {pinnedName(pinned.source)}
        </Button>
        <Button look="quiet" icon="close" onClick={() => repin(undefined)}>
          {t("Unpin")}
        </Button>
      </div>
      {hasDuel && <Scores kind="duel" pinned={pinned} />}
      {hasPlan && <Scores kind="plan" pinned={pinned} />}
      {tables.length > 0 && <SideBySide pinned={pinned} />}
      {!isSameSource(pinned.source, subject.value.source) && <Changes old={pinned.source} />}
    </>
  );
}

interface Change {
  old?: Quantity | null;
  now?: Quantity | null;
  unit?: Unit;
}

function Difference({ old, now }: Change) {
  const [before, after] = [old?.value ?? 0, now?.value ?? 0];
  if (!old || !now || !differ(old, now)) return <span class="faint">–</span>;
  if (before === 0) return <span class="chip">{t("new")}</span>;
  const by = percent(Math.abs((after - before) / before), 3);
  return (
    <span
      class={after > before ? "chip good" : "chip bad"}
    >{`${after > before ? "+" : "−"}${by}`}</span>
  );
}

const changeColumns = (): Column<Change>[] => [
  { title: t("Pinned"), cell: ({ old, unit }) => <Figure of={old} unit={unit} /> },
  { title: t("Now"), cell: ({ now, unit }) => <Figure of={now} unit={unit} isBold /> },
  { title: t("Change"), cell: (change) => <Difference {...change} /> },
];

function Scores({ kind, pinned }: { kind: "duel" | "plan"; pinned: Subject }) {
  const answer = useAnswer("scores", { kind, pinned, now: subject.value });
  const title = kind === "duel" ? t("The duel’s score") : t("The plan’s score");
  return (
    <Answered answer={answer}>
      {(scores) => (
        <Card title={title}>
          <Tiles>
            {changeColumns().map(({ title, cell }) => (
              <Tile label={title}>
                {cell({ ...scores, unit: kind === "duel" ? "percent" : "number" }, 0)}
              </Tile>
            ))}
          </Tiles>
        </Card>
      )}
    </Answered>
  );
}

const ZERO: Quantity = { value: 0, exact: "0", low: 0, high: 0, decimal: null };

function SideBySide({ pinned }: { pinned: Subject }) {
  const answer = useAnswer("compare", { pinned, now: subject.value });

  function rowsOf({ pinned, now }: Data<"compare">) {
    const byName = ({ outcomes }: typeof now) => new Map(outcomes.map((one) => [one.outcome, one]));
    const [before, after] = [byName(pinned), byName(now)];
    const chances = [...new Map([...after, ...before, ...after])].map(([outcome, { label }]) => ({
      name: <OutcomeName outcome={outcome} label={label} />,
      color: colorOf(outcome),
      old: before.get(outcome)?.chance ?? ZERO,
      now: after.get(outcome)?.chance ?? ZERO,
      unit: "percent" as const,
    }));
    const wholes = (["nothing", "damage", "value"] as const).flatMap((key) => {
      const [name = "nothing", unit] = MEASURES[key] ?? [];
      const row = {
        name: <i>{t(name)}</i>,
        color: colorOf(null),
        old: pinned[key],
        now: now[key],
        unit,
      };
      return row.old.value !== 0 || row.now.value !== 0 ? row : [];
    });
    return [...chances, ...wholes];
  }

  return (
    <Answered answer={answer}>
      {(both) => (
        <Card title={t("This table, each version in its own scenario")}>
          <DataTable<ReturnType<typeof rowsOf>[number]>
            label={t("Side by side")}
            rows={rowsOf(both)}
            columns={[
              { title: t("Outcome"), kind: "name", cell: ({ name }) => name },
              ...changeColumns(),
              {
                title: "",
                kind: "bar",
                isMinor: true,
                cell: ({ old, now, unit, color }) =>
                  unit && (
                    <span class="bars">
                      <Bar share={old.value} color="var(--line-strong)" />
                      <Bar share={now.value} color={color} />
                    </span>
                  ),
              },
            ]}
          />
        </Card>
      )}
    </Answered>
  );
}

function Changes({ old }: { old: Source }) {
  const answer = useAnswer("diff", { ...subject.value, old });
  const oldWord = (old: Source) => (exampleOf(old) ? fileWord(old) : pinnedName(old));
  const rowsOf = ({ changes }: Data<"diff">) =>
    changes.map((change) => {
      const isChance = change.measure === "score" && change.table === "duel";
      return {
        ...change,
        now: change.new,
        unit: isChance ? "percent" : MEASURES[change.measure]?.[1],
      };
    });
  return (
    <Answered
      answer={answer}
      forms={["csv", "svg", "png"]}
      command={(input) => command("diff", input).toSpliced(1, 0, oldWord(input.old))}
    >
      {(diff) => (
        <Card title={t("What the edits changed in every table")}>
          {diff.changes.length === 0 ? (
            <p class="faint">{t("No figure has changed.")}</p>
          ) : (
            <DataTable<ReturnType<typeof rowsOf>[number]>
              label={t("Changes")}
              rows={rowsOf(diff)}
              columns={[
                {
                  title: t("Outcome"),
                  kind: "name",
                  cell: ({ table, tableLabel, outcome, label, buff }) => (
                    <>
                      <span class="faint">{tableLabel ?? table}</span> {label ?? outcome}{" "}
                      {buff && <span class="chip">{buff}</span>}
                    </>
                  ),
                },
                {
                  title: t("Figure"),
                  kind: "text",
                  cell: ({ measure }) => (MEASURES[measure] ? t(MEASURES[measure][0]) : measure),
                },
                ...changeColumns(),
              ]}
            />
          )}
          {diff.resets.length > 0 && (
            <ul class="remarks">
              {diff.resets.slice(0, 20).map(({ message }) => (
                <li>
                  <Prose text={message} />
                </li>
              ))}
            </ul>
          )}
        </Card>
      )}
    </Answered>
  );
}
