// A game against the solver.
import { useEffect, useRef, useState } from "preact/hooks";
import { ask, useAnswer } from "../../engine/answer";
import type { GameSetup, Move, Turn } from "./jobs";
import type { Failure } from "../../engine/protocol";
import { t } from "../../i18n";
import { toggle } from "../../store";
import { Answered } from "../../ui/Answered";
import { Button, Switch, TextField } from "../../ui/controls";
import { Card } from "../../ui/figures";
import { Problem, Prose } from "../../ui/Problem";
import { Drawing } from "./Drawing";
import { history, total, type Made } from "./history";
import { shapesOf, steadied, type Shape } from "./layout";
import { Moves, type Offer, type Verdict } from "./Moves";
import { gameCommand } from "./setup";

/** Long enough to see one's own move before the answer to it. */
const PAUSE_MS = 500;

/** By what a move leaves the opponent. */
const VERDICTS = { lose: "good", draw: "even", win: "bad" } as const;

const shown = ([top, bottom]: bigint[]) => (bottom === 1n ? `${top}` : `${top}/${bottom}`);

function ending(turn: Turn, isYours: boolean, yours: Made[], solvers: Made[]): string {
  const [[a, b], [c, d]] = [total(yours), total(solvers)];
  const forMover = { win: 1, draw: 0, lose: -1 }[turn.outcome];
  const lead = turn.score === null ? (isYours ? forMover : -forMover) : a * d - c * b;
  return lead > 0 ? t("You win!") : lead < 0 ? t("The solver wins.") : t("It is a draw.");
}

function advice({ outcome, score, reply }: Turn): string {
  const move = reply?.name ?? "";
  if (score !== null)
    return t("You do best by “{move}”, for {score} from here on.", { move, score });
  if (outcome === "lose") return t("Every move loses against best play.");
  return t(outcome === "win" ? "You can win by “{move}”." : "You can draw by “{move}”.", { move });
}

export function Play({ start, setup }: { start: string; setup: GameSetup }) {
  const [second, setSecond] = toggle("games.second");
  const key = JSON.stringify([start, second, { ...setup, source: undefined, limits: undefined }]);
  const [moves, setMoves] = history(key);
  const [hasHints, setHasHints] = useState(false);
  const [previewed, preview] = useState<Move>();
  const table = useRef<HTMLDivElement>(null);
  const drawn = useRef(new Map<string, Shape[]>());

  const position = moves.at(-1)?.position ?? start;
  const answer = useAnswer("turn", { ...setup, position });
  const turn = answer.state === "done" ? answer.last?.data : undefined;
  const isYoursAt = (number: number) => number % 2 === (second ? 1 : 0);
  const isYours = isYoursAt(moves.length);
  const yours = moves.filter((_, at) => isYoursAt(at));
  const solvers = moves.filter((_, at) => !isYoursAt(at));
  const canMove = isYours && !!turn?.reply;

  useEffect(() => {
    const reply = turn?.reply;
    if (isYours || !reply) return;
    const timer = setTimeout(() => setMoves([...moves, reply]), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [turn, isYours, key]);

  function verdict(move: Move): Verdict | undefined {
    if (!hasHints) return undefined;
    if (move.score === null) return VERDICTS[move.outcome];
    return move.name === turn?.reply?.name ? "good" : undefined;
  }

  const offer: Offer = {
    make(move) {
      // The button is about to go, and the keyboard must not lose its place with it.
      table.current?.focus({ preventScroll: true });
      setMoves([...moves, move]);
    },
    preview,
    previewed,
    verdict,
    label(move) {
      const words = { good: t("best"), even: t("draws"), bad: t("loses") };
      const said = verdict(move);
      return said ? `${move.name} (${words[said]})` : move.name;
    },
  };

  function drawings({ parts, options }: Turn) {
    const edges = setup.board ? setup.board.split(/[x×*]/i).map(Number) : [];
    return parts.map((part, index) => {
      const own = options.filter((move) => move.part === index);
      const id = JSON.stringify([key, setup.source?.stamp, index, part.game]);
      const fresh = shapesOf(part, own, [edges[0] ?? Infinity, edges.at(-1) ?? Infinity]);
      const shapes = steadied(fresh, drawn.current.get(id), part);
      if (turn) drawn.current.set(id, shapes);
      return (
        <div class="part">
          {parts.length > 1 && <h4>{`${index + 1}: ${part.game}`}</h4>}
          {shapes.map((shape) => (
            <Drawing part={part} shape={shape} moves={canMove ? own : []} offer={offer} />
          ))}
        </div>
      );
    });
  }

  const last = moves.at(-1);
  const status = !turn
    ? "…"
    : !turn.reply
      ? ending(turn, isYours, yours, solvers)
      : isYours
        ? t("Your move.")
        : t("The solver is moving…");
  const lastOfYours = moves.findLastIndex((_, at) => isYoursAt(at));

  return (
    <>
      <div class="fields">
        <Button icon="check" aria-pressed={hasHints} onClick={() => setHasHints(!hasHints)}>
          {t("Hint")}
        </Button>
        <Button
          icon="undo"
          disabled={lastOfYours < 0}
          onClick={() => setMoves(moves.slice(0, lastOfYours))}
        >
          {t("Undo")}
        </Button>
        <Button icon="play" disabled={moves.length === 0} onClick={() => setMoves([])}>
          {t("New game")}
        </Button>
        <Switch label={t("The solver starts")} isOn={second} onChange={setSecond} />
      </div>
      <Answered answer={answer} command={(input) => gameCommand("solve", input.position, input)}>
        {(data) => (
          <div class="play">
            <Card>
              <p class="status" role="status" data-over={!!turn && !turn.reply}>
                <strong>{status}</strong>{" "}
                {last && isYours && t("The solver played “{move}”.", { move: last.name })}
              </p>
              {data.score !== null && (
                <p>
                  {t("Gains: you {yours}, the solver {solvers}.", {
                    yours: shown(total(yours)),
                    solvers: shown(total(solvers)),
                  })}
                </p>
              )}
              <div
                class="parts"
                ref={table}
                tabIndex={-1}
                role="group"
                aria-label={t("The position {position}", { position: data.position })}
                onKeyDown={enterBoard}
              >
                {drawings(data)}
              </div>
              {turn && (turn.reply ? hasHints && isYours : true) && (
                <p class="advice" role="note">
                  {turn.reply && <strong>{advice(turn)} </strong>}
                  <Prose text={`${turn.reason}.`} />
                </p>
              )}
            </Card>
            <Card title={t("Moves")}>
              {canMove && <Moves moves={data.options} offer={offer} />}
              {canMove && data.moreOptions && (
                <p class="faint">{t("Not every move is listed. You can type any.")}</p>
              )}
              {canMove && <Typed position={position} setup={setup} turn={data} make={offer.make} />}
              <ol class="played" aria-label={t("The moves so far")}>
                {moves.map((move, at) => (
                  <li>
                    <small>{isYoursAt(at) ? t("You") : t("Solver")}</small> {move.name}
                  </li>
                ))}
              </ol>
            </Card>
          </div>
        )}
      </Answered>
    </>
  );
}

/** After a move the focus rests on the position, from where an arrow goes to the next moves. */
function enterBoard(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  if (event.target !== event.currentTarget || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  event.currentTarget.closest(".play")?.querySelector("button")?.focus();
}

function Typed(props: {
  position: string;
  setup: GameSetup;
  turn: Turn;
  make: (move: Made) => void;
}) {
  const [text, setText] = useState("");
  const [failure, setFailure] = useState<Failure>();
  const isWanted = useRef(true);
  useEffect(() => () => void (isWanted.current = false), []);

  async function submit() {
    const outcome = await ask("turn", { ...props.setup, position: props.position, made: text });
    if (!isWanted.current) return;
    if ("failure" in outcome) return setFailure(outcome.failure);
    const { made, position } = outcome.data;
    props.make({ name: made?.name || text, gain: made?.gain ?? "0", position });
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <div class="fields">
        <TextField
          label={t("Type a move")}
          size="medium"
          value={text}
          placeholder={props.turn.options[0]?.name ?? "take 1"}
          onChange={(typed) => {
            setText(typed);
            setFailure(undefined);
          }}
        />
        <Button type="submit" disabled={text.trim() === ""}>
          {t("Move")}
        </Button>
      </div>
      {failure && <Problem failure={failure} />}
    </form>
  );
}
