// The questions that need no file of tables.

import type * as answers from "./answers.js";
import { asText, call, encoded, orDisk } from "./engine.js";
import type { Host } from "./host.js";
import type * as options from "./options.js";
import { report, type Report, type WithPng } from "./report.js";
import * as wasm from "./wasm/oddsmith.js";

/** @internal */
export function ask<T extends object>(command: string, given: Host & Record<string, unknown>, lines?: string): Report<T> {
  return report({ ...given, files: orDisk(given.files) }, () => wasm.ask(command, encoded(given)), lines);
}

/** The distribution of a formula with dice, or of several side by side. */
export function dice(formula: string, given?: options.DiceOptions): Report<answers.Distribution>;
export function dice(formulas: readonly string[], given?: options.DiceOptions): Report<answers.Distributions>;
export function dice(formulas: string | readonly string[], given: options.DiceOptions = {}): Report<object> {
  return ask("dice", { ...given, formulas }, typeof formulas === "string" ? undefined : "distributions");
}

/** Who wins a position, such as `queen@5,8` or the sum `nim@3,4 kayles@9`, and by which moves. */
export function solve(position: string | readonly string[], given: options.SolveOptions = {}): Report<answers.Solution> {
  return ask("solve", { ...given, position });
}

/** Every position of a board or a heap game, their counts, or the rules that fit them. */
export function map(game: string, given: options.MapOptions & { guess: true }): Report<answers.Guesses & WithPng>;
export function map(game: string, given: options.MapOptions & { tally: true }): Report<answers.MapTally & WithPng>;
export function map(game: string, given?: options.MapOptions): Report<answers.GameMap & WithPng>;
export function map(game: string, given: options.MapOptions = {}): Report<object> {
  return ask("map", { ...given, game });
}

/** A position with every legal move, and the solver's: one step of the command `play`. */
export function turn(position: string, given: options.TurnOptions = {}): Report<answers.Turn> {
  return ask("turn", { ...given, position });
}

/** Proves that a heap game's Grundy values repeat. */
export function period(game: string, given: options.PeriodOptions = {}): Report<answers.Period> {
  return ask("period", { ...given, game });
}

/** Answers the input of the contest problem HDU 5754. */
export function judge(input: string): string {
  return call(() => wasm.judge(asText(input, "input")));
}

/** The built-in files, which `load` takes as `example:NAME`. */
export function examples(): Report<answers.Examples> {
  return ask("example", {});
}

/** The text of a built-in file. */
export function example(name: string): string {
  return ask("example", { name: asText(name, "name") }).text();
}
