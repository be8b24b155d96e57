import type { Outline } from "../../store/reading";
import type { View } from "../view";
import { Audit } from "./Audit";
import { Compare } from "./Compare";
import { Dice } from "./Dice";
import { Odds } from "./Odds";
import { Paths } from "./Paths";
import { Roll } from "./Roll";
import { Sweep } from "./Sweep";
import { Totals } from "./Totals";
import { Tune } from "./Tune";
import { Kill, Wait } from "./Wait";
import { hasCell } from "./words";

const fits = ({ tables }: Outline) => tables.length > 0;

const moves = (read: Outline) =>
  read.hasDuel || ((fits(read) || read.hasPlan) && read.stats.length + read.variables.length > 0);

export const tableViews: View[] = [
  { id: "odds", title: "Odds", question: "What does one roll give?", fits, Component: Odds },
  {
    id: "paths",
    title: "Paths",
    question: "By which rows does an outcome come?",
    fits: ({ tables }) => tables.some(({ rows }) => rows.some(({ rolls }) => rolls !== null)),
    Component: Paths,
  },
  {
    id: "wait",
    title: "Wait",
    question: "How many rolls does a goal take?",
    fits,
    Component: Wait,
  },
  {
    id: "kill",
    title: "Kill",
    question: "How many swings does a kill take?",
    fits: (read) => hasCell(read, "damage"),
    Component: Kill,
  },
  {
    id: "dist",
    title: "Totals",
    question: "How is a total distributed?",
    fits: (read) => fits(read) || read.hasPlan,
    Component: Totals,
  },
  {
    id: "sweep",
    title: "Sweep",
    question: "What happens as a stat moves?",
    fits: moves,
    Component: Sweep,
  },
  {
    id: "tune",
    title: "Tune",
    question: "Which value of a stat gives a figure?",
    fits: moves,
    Component: Tune,
  },
  { id: "roll", title: "Roll", question: "What does a player get?", fits, Component: Roll },
  {
    id: "compare",
    title: "Compare",
    question: "What has changed since the pin?",
    fits: (read) => fits(read) || read.hasDuel || read.hasPlan,
    Component: Compare,
  },
  {
    id: "audit",
    title: "Audit",
    question: "Does the game roll this table?",
    fits,
    Component: Audit,
  },
  { id: "dice", title: "Dice", question: "What do these dice give?", Component: Dice },
];
