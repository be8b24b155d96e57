import type { Outline } from "../../store/reading";
import type { View } from "../view";
import { Odds } from "./Odds";

const fits = ({ tables }: Outline) => tables.length > 0;

export const tableViews: View[] = [
  { id: "odds", title: "Odds", question: "What does one roll give?", fits, Component: Odds },
];
