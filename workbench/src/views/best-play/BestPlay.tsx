// A duel or a plan: its score, what each action gives and is worth, and the policy.
import { useState } from "preact/hooks";
import { colorAt, NOTHING_COLOR } from "../../charts/scale";
import { useAnswer } from "../../engine/answer";
import type { Data } from "../../engine/jobs";
import type { DuelOrPlan } from "./jobs";
import { t } from "../../i18n";
import { subject, toggle, update, work } from "../../store";
import type { Pair } from "../../engine/protocol";
import { Answered } from "../../ui/Answered";
import { command, wholeFile } from "../../ui/command";
import { Button, Fields, Switch } from "../../ui/controls";
import { Bar, Card, DataTable, Figure, Tile, Tiles } from "../../ui/figures";
import { count, differ, fraction, number } from "../../ui/format";
import { fieldsUnder } from "./fields";
import { Policy } from "./Policy";
import "./best-play.css";

type Solved = Data<"duel">;

/** Past so many states, the policy and the chart wait until they are asked for. */
const MOST_UNASKED = 600_000;

export const Duel = () => <BestPlay kind="duel" />;
export const Plan = () => <BestPlay kind="plan" />;

function BestPlay({ kind }: { kind: DuelOrPlan["kind"] }) {
  const [worth, setWorth] = toggle(`${kind}.worth`);
  const [exact, setExact] = toggle(`${kind}.exact`);
  const [isAsked, setIsAsked] = useState(false);
  const { source, choices } = wholeFile(subject.value);
  const [at, set] = [fieldsUnder(`${kind}.at.`), fieldsUnder(`${kind}.set.`)].map((pairs) =>
    pairs.filter(([, value]) => value.trim()),
  );
  // One side's values would mean nothing to a table, so they are kept apart from the scenario.
  const own = {
    at: [...choices.at, ...(at ?? [])],
    set: [...choices.set, ...(set ?? [])],
  };
  const about = { kind, source, choices: { ...choices, ...own } };
  const isOwn = ([name]: Pair) =>
    [`${kind}.at.`, `${kind}.set.`].some((start) => name.startsWith(start));
  const reset = () => update({ fields: work.value.fields.filter((it) => !isOwn(it)) });
  const answer = useAnswer(kind, { ...about, worth, exact });
  const states = answer.last?.data.states;
  const isLarge = Number(states) > MOST_UNASKED && !isAsked;

  return (
    <div class="best-play stack">
      <Fields>
        <Switch label={t("What each action is worth")} isOn={worth} onChange={setWorth} />
        <Switch label={t("Exact fractions")} isOn={exact} onChange={setExact} />
      </Fields>
      <Answered
        answer={answer}
        command={(input) => command(kind, input, { worth: input.worth, exact: input.exact })}
        forms={["csv", "svg", "png", "policy"]}
        cure={
          work.value.fields.some(isOwn) && (
            <Button onClick={reset}>{t("Start as the file says")}</Button>
          )
        }
      >
        {(solved) => (
          <>
            <Score solved={solved} />
            <Actions solved={solved} />
            <Worth solved={solved} />
            <Rules solved={solved} />
          </>
        )}
      </Answered>
      {isLarge ? (
        <Button onClick={() => setIsAsked(true)}>{t("Show the policy and the chart")}</Button>
      ) : (
        <Policy about={about} isReady={answer.state === "done"} />
      )}
    </div>
  );
}

const unitOf = (solved: Solved) => (solved.sides ? "percent" : "number");

function Score({ solved }: { solved: Solved }) {
  const { sides, score, win, draw, lose, states, goal, total, until } = solved;
  const ends = [
    [t("Wins"), win, colorAt(0)],
    [t("Draws"), draw, NOTHING_COLOR],
    [t("Loses"), lose, colorAt(1)],
  ] as const;
  const aim =
    goal === "maximize"
      ? "The greatest mean of {total}, playing until {until}."
      : "The least mean of {total}, playing until {until}.";
  return (
    <Card>
      <p class="faint">
        {sides
          ? t("“{first}” starts, against “{second}”. Its score is its wins, plus half the draws.", {
              first: sides[0],
              second: sides[1],
            })
          : t(aim, { total: total ?? "", until: until ?? "" })}
      </p>
      <Tiles>
        <Tile label={t("Score")} note={score.exact?.includes("/") ? fraction(score) : undefined}>
          <Figure of={score} unit={unitOf(solved)} />
        </Tile>
        {sides &&
          ends.map(([label, chance]) => (
            <Tile label={label}>
              <Figure of={chance} unit="percent" />
            </Tile>
          ))}
        <Tile label={t("States")}>{count(states)}</Tile>
      </Tiles>
      {sides && (
        <div class="ends" aria-hidden="true">
          <small>{sides[0]}</small>
          <div>
            {ends.map(([, chance, color]) => (
              <i style={{ flexGrow: chance?.value ?? 0, background: color }} />
            ))}
          </div>
          <small>{sides[1]}</small>
        </div>
      )}
    </Card>
  );
}

function Actions({ solved }: { solved: Solved }) {
  const { actions, score: best, sides } = solved;
  const largest = sides ? 1 : Math.max(...actions.map(({ score }) => Math.abs(score?.value ?? 0)));
  const remark = ({ best: isBest, score }: Solved["actions"][number]) => {
    if (isBest) return <b class="chip good">{t("best")}</b>;
    if (!score) return t("may never end");
    if (!differ(score, best)) return t("as good");
    const gap = Math.abs(score.value - best.value);
    return sides
      ? t("{gap} points worse", { gap: number(100 * gap, 3) })
      : t("{gap} worse", { gap: number(gap, 4) });
  };
  if (actions.length === 0) return null;
  return (
    <Card title={t("The first action")}>
      <DataTable
        label={t("The first action")}
        rows={actions}
        columns={[
          { title: t("Action"), kind: "name", cell: ({ action }) => action },
          { title: t("Score"), cell: ({ score }) => <Figure of={score} unit={unitOf(solved)} /> },
          {
            title: "",
            kind: "bar",
            isMinor: true,
            cell: ({ score }) => <Bar share={Math.abs(score?.value ?? 0) / largest} />,
          },
          { title: "", kind: "text", cell: remark },
        ]}
      />
    </Card>
  );
}

function Worth({ solved }: { solved: Solved }) {
  const { worth: rows, sides } = solved;
  if (!rows?.length) return null;
  const largest = Math.max(...rows.map(({ worth }) => Math.abs(worth?.value ?? 0)));
  return (
    <Card title={t("What each action is worth")}>
      <DataTable
        label={t("What each action is worth")}
        rows={rows}
        columns={[
          !!sides && { title: t("Side"), kind: "text", cell: ({ side }) => side },
          { title: t("Action"), kind: "name", cell: ({ action }) => action },
          {
            title: t("Score without it"),
            cell: ({ without }) => <Figure of={without} unit={unitOf(solved)} />,
          },
          {
            title: t("Worth"),
            cell: ({ worth }) =>
              worth ? <Figure of={worth} unit={unitOf(solved)} /> : t("essential"),
          },
          {
            title: "",
            kind: "bar",
            isMinor: true,
            cell: ({ worth }) =>
              worth && (
                <Bar
                  share={Math.abs(worth.value) / largest}
                  color={colorAt(worth.value < 0 ? 1 : 0)}
                />
              ),
          },
        ]}
      />
    </Card>
  );
}

function Rules({ solved: { rules, rulesExact } }: { solved: Solved }) {
  if (!rules?.length) return null;
  return (
    <Card title={t("The policy in short")}>
      <DataTable
        label={t("The policy in short")}
        rows={rules}
        columns={[
          { title: t("Action"), kind: "name", cell: ({ action }) => action },
          {
            title: t("When"),
            kind: "text",
            cell: ({ when }) =>
              when ? <code>{when}</code> : rules.length > 1 ? t("otherwise") : t("always"),
          },
          { title: t("States"), isMinor: true, cell: ({ states }) => count(states) },
        ]}
      />
      {rulesExact === false && <p class="faint">{t("These rules leave out some states.")}</p>}
    </Card>
  );
}
