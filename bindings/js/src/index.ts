/** Exact odds and replayable rolls for hit, loot and gacha tables; solvers for games, duels and plans. */

export type * from "./answers.js";
export { init, type EngineSource } from "./engine.js";
export { OddsmithError, type ErrorKind, type Fault, type Place } from "./error.js";
export type * from "./options.js";
export { Player, type PlayerOptions } from "./player.js";
export { Quantity } from "./quantity.js";
export { dice, example, examples, judge, map, period, solve, turn } from "./questions.js";
export type { Forms, Report, WithPage, WithPng, WithPolicy } from "./report.js";
export { RoundTable } from "./round-table.js";
export { load, loads, Rules } from "./rules.js";
export { Stream } from "./stream.js";
export { Table, type Hit, type OddsReport, type Rolled } from "./table.js";
