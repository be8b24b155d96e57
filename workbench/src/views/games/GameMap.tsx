// Who wins each position, with the rule that fits and the moves of the one that is picked.
import { useState } from "preact/hooks";
import { useAnswer, type Answer } from "../../engine/answer";
import type { GameSetup, Part, Viewport } from "./jobs";
import { lanes } from "../../engine/lane";
import type { Pair } from "../../engine/protocol";
import { t } from "../../i18n";
import { toggle } from "../../store";
import { withPair } from "../../store/work";
import { Answered } from "../../ui/Answered";
import { flags } from "../../ui/command";
import { Button, CopyButton, Fields, Select, Switch, TextField } from "../../ui/controls";
import { Card, Empty } from "../../ui/figures";
import { count } from "../../ui/format";
import { Prose } from "../../ui/Problem";
import { axesOf, chosenNames, numbersOf } from "./axes";
import { outcomeWords, Plane, type Point } from "./Plane";
import { lastOf, rangeText, zoomed, type Range } from "./ranges";
import { gameCommand } from "./setup";

/** The most positions that a download, which starts at the goal, is offered for. */
const MOST_DOWNLOADED = 1_000_000;

interface Props {
  part: Part;
  setup: GameSetup;
  onPlay: (position: string, set: Pair[]) => void;
}

function mapCommand(input: Viewport, more: string[] = []) {
  const { game, isFile, names, ranges, grundy } = input;
  const over = ranges.map((range, axis): Pair => [names[axis] ?? "", rangeText(range)]);
  const size = ranges.map((range) => lastOf(range) + 1n).join("x");
  return gameCommand("map", game, input, [
    ...flags(isFile ? { over, grundy } : { size, grundy }),
    ...more,
  ]);
}

/** The position at a point, and the stats that it is under. */
function positionAt(point: Point, part: Part, names: string[], set: Pair[]) {
  if (part.kind !== "file") return { position: `${part.game}@${point.join(",")}`, set };
  const given: string[] = [];
  names.forEach((name, axis) => {
    const isStat = numbersOf(part).find((it) => it.name === name)?.isStat;
    if (isStat) set = withPair(set, name, String(point[axis]));
    else given.push(`${name}=${point[axis]}`);
  });
  return { position: given.length > 0 ? `${part.game}@${given.join(",")}` : part.game, set };
}

export function GameMap({ part, setup, onPlay }: Props) {
  const [grundy, setGrundy] = toggle("games.grundy");
  const [chosen, setChosen] = useState<{ names: string; point: Point }>();
  const axes = axesOf(part, grundy);
  const names = axes.map(({ name }) => name);
  const ranges = axes.flatMap(({ range }) => range ?? []);
  const isReady = axes.length > 0 && ranges.length === axes.length;
  const isFile = part.kind === "file";
  const viewport = { ...setup, game: part.game, isFile, names, ranges, grundy };
  const map = useAnswer("map", isReady ? viewport : null);

  const picked = chosen?.names === String(names) ? chosen.point : undefined;
  const place = picked && positionAt(picked, part, names, setup.set);
  const turn = useAnswer("turn", place ? { ...setup, ...place } : null);
  const options = turn.state === "done" ? (turn.last?.data.options ?? []) : [];
  const reply = turn.state === "done" ? turn.last?.data.reply : undefined;
  const marks = [...options, ...(reply ? [reply] : [])]
    .filter(({ to }) => !isFile && to[0]?.length === names.length)
    .map(({ to, outcome }) => ({ at: (to[0] ?? []).map(BigInt), isBest: outcome === "lose" }));

  const setRanges = (next: Range[]) =>
    next.forEach((it, axis) => axes[axis]?.setText(rangeText(it)));
  const zoom = (factor: number) =>
    setRanges(
      axes.flatMap(({ range, bounds }) =>
        range ? zoomed(range, factor, range.from > bounds.least ? 0.5 : 0, bounds) : [],
      ),
    );
  const reach = ranges.reduce((all, it) => all * (isFile ? it.length : Number(lastOf(it)) + 1), 1);
  const isNear = reach <= MOST_DOWNLOADED;

  if (axes.length === 0) {
    return (
      <Empty title={t("This game has no number to map.")}>
        <p>{t("A map runs over a variable or a stat that is a whole number.")}</p>
      </Empty>
    );
  }
  const known = numbersOf(part).map(({ name }) => name);
  const fault = axes.find((axis) => axis.fault)?.fault;
  return (
    <>
      <Fields>
        {isFile &&
          chosenNames(part).map(({ name, set }, at) => (
            <Select
              label={at === 0 ? t("Across") : t("Upwards")}
              value={name}
              onChange={set}
              options={
                at === 0 ? known : [["", t("(none)")], ...known.filter((it) => it !== names[0])]
              }
            />
          ))}
        {axes.map(({ name, text, setText }) => (
          <TextField
            size={text.length > 10 ? "medium" : "short"}
            label={t("Range of {name}", { name })}
            value={text}
            onChange={setText}
          />
        ))}
        <Button
          icon="plus"
          label={t("Zoom in")}
          disabled={!isReady}
          onClick={() => zoom(1 / 1.5)}
        />
        <Button icon="minus" label={t("Zoom out")} disabled={!isReady} onClick={() => zoom(1.5)} />
        <Switch label={t("Grundy values")} isOn={grundy} onChange={setGrundy} />
      </Fields>
      {fault && (
        <p class="problem" role="alert">
          {fault}
        </p>
      )}
      <Answered
        answer={map}
        command={isNear ? mapCommand : undefined}
        forms={isNear ? ["csv", "svg", "png"] : []}
        stem={part.game.replace(/\.toml$/, "").replace(/[^\p{L}\p{N}]+/gu, "-")}
      >
        {(data, input) => (
          <>
            <Card>
              <Plane
                names={names}
                ranges={ranges}
                bounds={axes.map(({ bounds }) => bounds)}
                onRanges={setRanges}
                map={data}
                mapped={input.ranges}
                picked={picked}
                onPick={(point) => setChosen({ names: String(names), point })}
                marks={marks}
              />
              <p class="legend">
                <span>{t("For the player to move:")}</span>
                {["w", "l", "d"]
                  .filter((letter) => data.outcomes.some((row) => row.includes(letter)))
                  .map((letter) => (
                    <span>
                      <i class="swatch" data-outcome={letter} />
                      {outcomeWords(letter)}
                    </span>
                  ))}
              </p>
            </Card>
            <Picked answer={turn} onPlay={onPlay} />
          </>
        )}
      </Answered>
      {isReady && <Rule viewport={viewport} starts={axes.map(({ bounds }) => bounds.least)} />}
    </>
  );
}

const VERDICTS = {
  win: "The player to move wins.",
  lose: "The player to move loses.",
  draw: "It is a draw.",
} as const;

function Picked({ answer, onPlay }: { answer: Answer<"turn">; onPlay: Props["onPlay"] }) {
  return (
    <Answered answer={answer}>
      {({ position, outcome, reason, grundy, score, reply }, { set }) => (
        <Card
          title={position}
          tools={
            <Button
              look="primary"
              icon="play"
              disabled={!reply}
              onClick={() => onPlay(position, set)}
            >
              {t("Play from here")}
            </Button>
          }
        >
          <p>
            <strong>{t(VERDICTS[outcome])}</strong>{" "}
            {reply &&
              (outcome !== "lose" || score !== null) &&
              t("A best move is “{move}”.", { move: reply.name })}{" "}
            {grundy !== null && t("The Grundy value is {value}.", { value: String(grundy) })}
            {score !== null && t("The score is {value}.", { value: score })}
          </p>
          <p class="faint">
            <Prose text={`${reason}.`} />
          </p>
        </Card>
      )}
    </Answered>
  );
}

/** A rule is fitted near the goal, so it does not change as the map moves. */
function Rule({ viewport, starts }: { viewport: Viewport; starts: bigint[] }) {
  const [isAsked, setIsAsked] = useState(false);
  const ranges = viewport.isFile ? viewport.ranges : starts.map((from) => ({ from, length: 20 }));
  // The wider map that checks a guess can be out of reach for a game from a file.
  const isWanted = isAsked || !viewport.isFile;
  const answer = useAnswer("guess", isWanted ? { ...viewport, ranges } : null, lanes.aside);
  return (
    <Card title={t("The rule")}>
      {!isWanted && <Button onClick={() => setIsAsked(true)}>{t("Guess the rule")}</Button>}
      <Answered answer={answer} command={(input) => mapCommand(input, ["--guess"])}>
        {({ guesses, draws, ranges }, { grundy }) => {
          const checked = ranges
            .map(({ column, from, to }) => `${column} = ${count(from)}..${count(to)}`)
            .join(", ");
          const rules = [
            ...guesses.map((guess) => ({
              ...guess,
              of: grundy ? t("The Grundy value is") : t("The player to move loses if"),
            })),
            ...draws.map((guess) => ({ ...guess, of: t("It is a draw if") })),
          ];
          return (
            <>
              {guesses.length === 0 && (
                <p>{t("No rule was found that holds for {checked}.", { checked })}</p>
              )}
              {rules.map(({ of, rule, proved, reason }) => (
                <div class="rule">
                  <small>{of}</small>
                  <div>
                    <code>{rule}</code>
                    <CopyButton text={rule} label={t("Copy the rule")} />
                  </div>
                  <p>
                    <b class={proved ? "chip good" : "chip"}>
                      {proved ? t("Proved") : t("Conjecture")}
                    </b>{" "}
                    {reason ? (
                      <Prose text={`${reason}.`} />
                    ) : (
                      t("Checked so far for {checked}.", { checked })
                    )}
                  </p>
                </div>
              ))}
            </>
          );
        }}
      </Answered>
    </Card>
  );
}
