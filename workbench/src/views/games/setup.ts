// Which game is on the table, and under which rules.
import type { GameSetup } from "./jobs";
import { choices, field, source, toggle } from "../../store";
import { fileWord, flags } from "../../ui/command";

/** The rules that the fields choose. Only a position that names the open file takes its stats. */
export function setupFor(position: string): GameSetup {
  const namesFile = source.value.files.some(({ name }) => position.includes(name));
  return {
    source: namesFile ? source.value : undefined,
    set: namesFile ? choices.value.set : [],
    limits: choices.value.limits,
    misere: toggle("games.misere")[0],
    stuckLoses: !namesFile && toggle("games.stuck")[0],
    board: namesFile ? "" : field("games.board")[0].trim(),
  };
}

/** The words of a command about a position or a game. */
export function gameCommand(name: string, position: string, setup: GameSetup, more: string[] = []) {
  const { source, set, limits, misere, stuckLoses, board } = setup;
  const named = source ? position.replaceAll(source.main, () => fileWord(source)) : position;
  const rules = { set, misere, stuck: stuckLoses && "loss", board, ...Object.fromEntries(limits) };
  return [name, named, ...more, ...flags(rules)];
}
