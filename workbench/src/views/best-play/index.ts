import type { View } from "../view";
import { Duel, Plan } from "./BestPlay";

export const bestPlayViews: View[] = [
  {
    id: "duel",
    title: "Duel",
    question: "Who wins when both sides play well?",
    fits: ({ hasDuel }) => hasDuel,
    leads: ({ hasDuel }) => hasDuel,
    Component: Duel,
  },
  {
    id: "plan",
    title: "Plan",
    question: "What are the best choices?",
    fits: ({ hasPlan }) => hasPlan,
    leads: ({ hasPlan }) => hasPlan,
    Component: Plan,
  },
];
