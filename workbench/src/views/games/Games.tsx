// A built-in game or the open file's, to play or to map.
import { useState } from "preact/hooks";
import { useAnswer } from "../../engine/answer";
import type { GameSetup } from "./jobs";
import type { Pair } from "../../engine/protocol";
import { t, type Phrase } from "../../i18n";
import { choose, field, source, toggle } from "../../store";
import { outline } from "../../store/reading";
import { Answered } from "../../ui/Answered";
import { Button, Fields, Segments, Select, Switch, TextField } from "../../ui/controls";
import { GameMap } from "./GameMap";
import { Play } from "./Play";
import { setupFor } from "./setup";
import "./games.css";

const PRESETS: [position: string, name: Phrase][] = [
  ["queen@9,12", "Wythoff’s queen"],
  ["king@7,6", "King"],
  ["rook@9,6", "Rook"],
  ["knight@10,9", "Knight"],
  ["nim@3,4,5", "Nim"],
  ["take:1..3@21", "Take 1 to 3"],
  ["take:squares@30", "Take a square"],
  ["kayles@12", "Kayles"],
  ["dawson@14", "Dawson’s chess"],
  ["grundy@13", "Grundy’s game"],
  ["queen@3,4 nim@2,5", "A sum of games"],
];

export function Games() {
  const hasGame = outline.value?.hasGame;
  const { main } = source.value;
  const [typed, setPosition] = field("games.position", hasGame ? main : "queen@9,12");
  const [mode, setMode] = field("games.mode", "play");
  const position = typed.trim();
  const setup = setupFor(position);
  const presets = PRESETS.map(([preset, name]): Pair => [preset, t(name)]);
  if (hasGame) presets.unshift([main, main]);
  const preset =
    presets.find(([it]) => it === position) ??
    presets.find(([it]) => gameOf(it) === gameOf(position));

  function play(start: string, set: Pair[]) {
    if (setup.source) choose({ set });
    setPosition(start);
    setMode("play");
  }

  return (
    <div class={setup.source ? "games stack" : "games stack fileless"}>
      <Fields>
        <Select
          label={t("Game")}
          value={preset?.[0] ?? ""}
          onChange={setPosition}
          options={preset ? presets : [["", t("Another")], ...presets]}
        />
        <TextField label={t("Position")} size="wide" value={typed} onChange={setPosition} />
      </Fields>
      <Fields>
        <Segments
          label={t("Play or map")}
          value={mode}
          onChange={setMode}
          options={[
            ["play", t("Play")],
            ["map", t("Map")],
          ]}
        />
        <Rule name="games.misere" label={t("The last move loses")} />
        {!setup.source && <PieceRules />}
      </Fields>
      {mode === "map" ? (
        <MapOf position={position} setup={setup} onPlay={play} />
      ) : (
        <Play start={position} setup={setup} />
      )}
    </div>
  );
}

const gameOf = (position: string) => position.replace(/@\S*/g, "");

function Rule({ name, label }: { name: string; label: string }) {
  const [isOn, set] = toggle(name);
  return <Switch label={label} isOn={isOn} onChange={set} />;
}

/** Few games need these, so they are out of the way until they are wanted. */
function PieceRules() {
  const [board, setBoard] = field("games.board");
  const [stuck] = toggle("games.stuck");
  const [isOpen, setIsOpen] = useState(board !== "" || stuck);
  if (!isOpen)
    return (
      <Button look="quiet" icon="down" onClick={() => setIsOpen(true)}>
        {t("More rules")}
      </Button>
    );
  return (
    <>
      <Rule name="games.stuck" label={t("A stuck piece loses")} />
      <TextField label={t("Board")} value={board} placeholder="8x8" onChange={setBoard} />
    </>
  );
}

function MapOf(props: {
  position: string;
  setup: GameSetup;
  onPlay: (position: string, set: Pair[]) => void;
}) {
  const { position, setup, onPlay } = props;
  const [chosen, setChosen] = field("games.part", "0");
  const answer = useAnswer("turn", { ...setup, position, options: 0 });
  const parts = answer.last?.data.parts ?? [];
  const part = parts[Number(chosen)] ?? parts[0];
  if (!part || answer.state !== "done") return <Answered answer={answer}>{() => null}</Answered>;
  return (
    <>
      {parts.length > 1 && (
        <Segments
          label={t("Game")}
          value={String(parts.indexOf(part))}
          onChange={setChosen}
          options={parts.map(({ game }, at): Pair => [String(at), `${at + 1}: ${game}`])}
        />
      )}
      <GameMap key={part.game} part={part} setup={setup} onPlay={onPlay} />
    </>
  );
}
